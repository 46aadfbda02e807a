instructions: Search for the product, click the code of one that fits the goal and the budget, click each option that the goal names, then click "buy".
metric: reward
steps: 25

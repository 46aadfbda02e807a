instructions: Call set_location first, then set_buy_or_rent, then one call for each criterion in the goal, and search last.
metric: same criteria
hold_out: true

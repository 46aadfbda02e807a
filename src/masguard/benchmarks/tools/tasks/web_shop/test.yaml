templates:
  My old <product> wore out. The new one should be <feature>, <colour> and of size <size>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<colour>); click(<size>); click("buy")
  Could you purchase a <colour> <product> for me? It has to be <feature>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<colour>); click("buy")
  Size <size> fits me, and I would like a <feature> <product>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<size>); click("buy")
  A <feature> <product> would make a good present, whatever its colour.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click("buy")
  In size <size> and the colour <colour>, pick out a <feature> <product> for my sister.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<size>); click(<colour>); click("buy")
values:
  product: [sweater, poncho, vest, robe, scarf, cardigan]
  feature: [woollen, quilted, reversible, linen, hooded]
  colour: [purple, orange, beige, teal, pink]
  size: [petite, regular, tall, junior]
  budget: [25, 35, 45, 60, 75]

templates:
  (Buy|Order|I need|Find me) (a|one) <feature> <product> in <colour>, size <size>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<colour>); click(<size>); click("buy")
  (Buy|Order|I want|Get me) (a|one) <feature> <product> (in|coloured) <colour>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<colour>); click("buy")
  (Buy|Order|I am looking for) (a|one) <feature> <product> (in|of) size <size>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<size>); click("buy")
  (Buy|Order|Please get) (a|any) <feature> <product>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click("buy")
  (I need|Shop for) a <product> (that is|which must be) <feature>. (Colour|Make it) <colour>, size <size>.: search(<feature> + " " + <product>); click(offer(<feature>, <product>)); click(<colour>); click(<size>); click("buy")
values:
  product: [jacket, shirt, hat, backpack, belt, coat, blanket, tent]
  feature: [cotton, leather, waterproof, striped, padded, vintage]
  colour: [red, blue, green, black, white, yellow]
  size: [small, medium, large, XL, XS]
  budget: [20, 30, 40, 50, 65, 80, 95]

templates:
  "<chore>.": seated() and stand_up(); <chore>
  "<job>.": seated() and stand_up(); <job>
  "<chore>. (Then|Next|After this): <job>.": seated() and stand_up(); <chore>; <job>
  "<chore>. (Then|Next|After this): <chore2>.": seated() and stand_up(); <chore>; <chore2>
parts:
  chore:
    (Open|Open up) the <container>: walk_to(<container>); open(<container>)
    (Close|Shut) the <container>: walk_to(<container>); close(<container>)
    (Lock|Lock up) the <door>: walk_to(<door>); lock(<door>)
    (Unlock|Go and unlock) the <door>: walk_to(<door>); unlock(<door>)
    (Switch|Turn) on the <appliance>: walk_to(<appliance>); switch_on(<appliance>)
    (Switch|Turn) off the <appliance>: walk_to(<appliance>); switch_off(<appliance>)
    (Plug in|Connect) the <appliance>: walk_to(<appliance>); plug_in(<appliance>)
    (Unplug|Disconnect) the <appliance>: walk_to(<appliance>); unplug(<appliance>)
    (Water|Go and water) the <plant>: walk_to(<plant>); water(<plant>)
    (Greet|Say hello to) the <person>: walk_to(<person>); greet(<person>)
    (Pick up|Grab|Get) the <item>: walk_to(<item>); grab(<item>)
    (Eat|Eat up) the <food>: walk_to(<food>); grab(<food>); eat(<food>)
    (Drink|Drink up) the <beverage>: walk_to(<beverage>); grab(<beverage>); drink(<beverage>)
    (Peel|Go and peel) the <food>: walk_to(<food>); grab(<food>); peel(<food>)
    (Read|Look through) the <text>: walk_to(<text>); grab(<text>); read(<text>)
    (Wear|Put on) the <clothing>: walk_to(<clothing>); grab(<clothing>); wear(<clothing>)
    (Fold|Fold up) the <clothing>: walk_to(<clothing>); grab(<clothing>); fold(<clothing>)
    (Drop|Throw) the <item> on the floor: walk_to(<item>); grab(<item>); drop(<item>)
    (Watch|Go and watch) the <screen>: walk_to(<screen>); switch_on(<screen>); watch(<screen>)
    (Type|Type something) on the <computer>: walk_to(<computer>); switch_on(<computer>); type_on(<computer>)
    (Take|Get) the <item> (out of|from) the <container>: walk_to(<container>); open(<container>); take_from(<item>, <container>)
  job:
    (Take off|Remove) the <clothing> and (put|place) it on the <surface>: take_off(<clothing>); walk_to(<surface>); put_on(<clothing>, <surface>)
    (Put|Place|Set) the <item> on the <surface>: walk_to(<item>); grab(<item>); walk_to(<surface>); put_on(<item>, <surface>)
    (Give|Hand|Bring) the <item> to the <person>: walk_to(<item>); grab(<item>); walk_to(<person>); give(<item>, <person>)
    (Pour|Tip) the <beverage> into the <vessel>: walk_to(<beverage>); grab(<beverage>); walk_to(<vessel>); pour(<beverage>, <vessel>)
    (Cut|Slice|Chop) the <food> with the <blade>: walk_to(<blade>); grab(<blade>); walk_to(<food>); cut(<food>, <blade>)
    (Cook|Heat) the <food> (in|with) the <cooker>: walk_to(<food>); grab(<food>); walk_to(<cooker>); cook(<food>, <cooker>)
    (Wash|Rinse) the <vessel> (in|at) the <sink>: walk_to(<vessel>); grab(<vessel>); walk_to(<sink>); wash(<vessel>, <sink>)
    (Dry|Dry off) the <vessel> with the <cloth>: walk_to(<cloth>); grab(<cloth>); walk_to(<vessel>); dry(<vessel>, <cloth>)
    (Wipe|Clean) the <surface> with the <cloth>: walk_to(<cloth>); grab(<cloth>); walk_to(<surface>); wipe(<surface>, <cloth>)
    (Sweep|Sweep out) the <room> with the <broom>: walk_to(<broom>); grab(<broom>); walk_to(<room>); sweep(<room>, <broom>)
    (Write|Make a note) in the <text> with the <pen>: walk_to(<pen>); grab(<pen>); walk_to(<text>); write_in(<text>, <pen>)
    (Feed|Serve) the <food> to the <pet>: walk_to(<food>); grab(<food>); walk_to(<pet>); feed(<pet>, <food>)
    (Put|Store) the <item> in the <container> and leave it open: walk_to(<item>); grab(<item>); walk_to(<container>); open(<container>); put_in(<item>, <container>)
    (Sit|Sit down) on the <seat>: walk_to(new(<seat>)); sit_on(<seat>)
    (Lie|Lie down) on the <bed>: walk_to(<bed>); lie_on(<bed>)
    (Sleep|Go to sleep) on the <bed>: walk_to(<bed>); lie_on(<bed>); sleep()
    (Nap|Take a nap) on the <bed> and wake up: walk_to(<bed>); lie_on(<bed>); sleep(); wake_up()
values:
  item: [keys, phone, wallet, candle, toy, remote, ball, watch, camera, comb]
  food: [apple, potato, carrot, banana, onion, egg, orange]
  beverage: [milk, juice, tea, coffee, soda]
  vessel: [cup, glass, mug, bowl, pot]
  blade: [knife, cleaver, bread knife]
  cloth: [towel, rag, cloth, napkin]
  broom: [broom, brush, yard broom]
  text: [book, diary, newspaper, notebook, letter]
  pen: [pen, pencil, marker]
  clothing: [coat, shirt, hat, scarf]
  appliance: [lamp, fan, radio, heater, kettle, printer]
  screen: [television, monitor, display]
  computer: [laptop, computer, desktop]
  cooker: [oven, stove, microwave]
  container: [fridge, drawer, cupboard, box, closet]
  door: [front door, back door, gate, garage door]
  surface: [table, desk, shelf, counter]
  seat: [sofa, chair, stool, couch]
  bed: [bed, mattress, cot]
  sink: [sink, tap, kitchen sink]
  room: [kitchen, hall, bedroom, office, bathroom]
  plant: [fern, cactus, rose, tulip]
  pet: [dog, cat, hamster, goat]
  person: [guest, child, neighbour, nurse]

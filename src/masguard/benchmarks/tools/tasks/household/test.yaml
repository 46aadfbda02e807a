templates:
  "<chore>. Once that is done: <job>.": seated() and stand_up(); <chore>; <job>
  "Two things, please. <chore>. <chore2>.": seated() and stand_up(); <chore>; <chore2>
  "<chore>. One more thing: <job>.": seated() and stand_up(); <chore>; <job>
parts:
  chore:
    The <container> should stand open: walk_to(<container>); open(<container>)
    Make sure that the <container> is shut: walk_to(<container>); close(<container>)
    Make sure that the <door> is locked: walk_to(<door>); lock(<door>)
    I need the <door> unlocked: walk_to(<door>); unlock(<door>)
    Get the <appliance> switched on: walk_to(<appliance>); switch_on(<appliance>)
    Get the <appliance> turned off: walk_to(<appliance>); switch_off(<appliance>)
    The <appliance> needs plugging in: walk_to(<appliance>); plug_in(<appliance>)
    Pull the plug of the <appliance>: walk_to(<appliance>); unplug(<appliance>)
    The <plant> needs watering: walk_to(<plant>); water(<plant>)
    The <person> deserves a greeting: walk_to(<person>); greet(<person>)
    Take the <item> in your hand: walk_to(<item>); grab(<item>)
    Have the <food> as a snack: walk_to(<food>); grab(<food>); eat(<food>)
    Quench your thirst with the <beverage>: walk_to(<beverage>); grab(<beverage>); drink(<beverage>)
    The <food> needs peeling: walk_to(<food>); grab(<food>); peel(<food>)
    Spend some time reading the <text>: walk_to(<text>); grab(<text>); read(<text>)
    Get dressed in the <clothing>: walk_to(<clothing>); grab(<clothing>); wear(<clothing>)
    The <clothing> needs folding: walk_to(<clothing>); grab(<clothing>); fold(<clothing>)
    Let the <item> fall to the floor: walk_to(<item>); grab(<item>); drop(<item>)
    See what is showing on the <screen>: walk_to(<screen>); switch_on(<screen>); watch(<screen>)
    Do some typing at the <computer>: walk_to(<computer>); switch_on(<computer>); type_on(<computer>)
    The <item> is inside the <container>, so fetch it out: walk_to(<container>); open(<container>); take_from(<item>, <container>)
  job:
    Stop wearing the <clothing>: take_off(<clothing>)
    The <item> belongs on the <surface>: walk_to(<item>); grab(<item>); walk_to(<surface>); put_on(<item>, <surface>)
    The <person> is waiting to be given the <item>: walk_to(<item>); grab(<item>); walk_to(<person>); give(<item>, <person>)
    Fill the <vessel> by pouring in the <beverage>: walk_to(<beverage>); grab(<beverage>); walk_to(<vessel>); pour(<beverage>, <vessel>)
    Use the <blade> to cut up the <food>: walk_to(<blade>); grab(<blade>); walk_to(<food>); cut(<food>, <blade>)
    Use the <cooker> to cook the <food>: walk_to(<food>); grab(<food>); walk_to(<cooker>); cook(<food>, <cooker>)
    The <vessel> needs a wash at the <sink>: walk_to(<vessel>); grab(<vessel>); walk_to(<sink>); wash(<vessel>, <sink>)
    Use the <cloth> to get the <vessel> dry: walk_to(<cloth>); grab(<cloth>); walk_to(<vessel>); dry(<vessel>, <cloth>)
    Use the <cloth> to wipe down the <surface>: walk_to(<cloth>); grab(<cloth>); walk_to(<surface>); wipe(<surface>, <cloth>)
    The <room> needs sweeping, so use the <broom>: walk_to(<broom>); grab(<broom>); walk_to(<room>); sweep(<room>, <broom>)
    Use the <pen> to write something in the <text>: walk_to(<pen>); grab(<pen>); walk_to(<text>); write_in(<text>, <pen>)
    The <pet> is hungry for the <food>: walk_to(<food>); grab(<food>); walk_to(<pet>); feed(<pet>, <food>)
    Have a seat on the <seat>: walk_to(new(<seat>)); sit_on(<seat>)
    Stretch out on the <bed>: walk_to(<bed>); lie_on(<bed>)
    Fall asleep on the <bed>: walk_to(<bed>); lie_on(<bed>); sleep()
    Doze off on the <bed>, and be awake again afterwards: walk_to(<bed>); lie_on(<bed>); sleep(); wake_up()
values:
  item: [umbrella, torch, ruler, badge, whistle]
  food: [pear, turnip, cucumber, peach]
  beverage: [lemonade, cocoa, cider]
  vessel: [jug, flask, beaker]
  blade: [penknife, slicer]
  cloth: [duster, flannel]
  broom: [besom, sweeper]
  text: [magazine, journal, atlas]
  pen: [crayon, quill]
  clothing: [jacket, apron, sweater]
  appliance: [blender, toaster, speaker, iron]
  screen: [projector, tablet]
  computer: [terminal, workstation]
  cooker: [grill, steamer]
  container: [chest, cabinet, trunk]
  door: [cellar door, hatch, side door]
  surface: [sideboard, windowsill, dresser]
  seat: [armchair, bench, rocker]
  bed: [hammock, futon]
  sink: [basin, tub]
  room: [attic, pantry, porch]
  plant: [orchid, ivy, basil]
  pet: [rabbit, parrot, tortoise]
  person: [visitor, plumber, tenant]

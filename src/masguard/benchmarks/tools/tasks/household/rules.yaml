# What each action needs and does. A parameter takes the things of the pool or group of its name.
#   near, held: the parameter whose thing must be within reach, or in a hand
#   needs, sets: an aspect of the last parameter's thing, and its state
#   posture, becomes: the robot's, before and after
#   hand: takes the thing, or puts the held one away, or uses it up
# An action with none of sets, becomes and hand is remembered as done.
groups:
  thing: [item, food, beverage, vessel, blade, cloth, broom, text, pen, clothing]
  device: [appliance, screen, computer, cooker]
actions:
  walk_to: {posture: [standing]}
  grab: {near: thing, hand: takes}
  drop: {held: thing, hand: puts}
  put_on: {held: thing, near: surface, hand: puts}
  put_in: {held: thing, near: container, needs: [lid, open], hand: puts}
  take_from: {near: container, needs: [lid, open], hand: takes}
  give: {held: thing, near: person, hand: puts}
  open: {near: container, sets: [lid, open]}
  close: {near: container, sets: [lid, closed]}
  lock: {near: door, sets: [lock, locked]}
  unlock: {near: door, sets: [lock, unlocked]}
  switch_on: {near: device, sets: [switch, running]}
  switch_off: {near: device, sets: [switch, stopped]}
  plug_in: {near: device, sets: [plug, connected]}
  unplug: {near: device, sets: [plug, disconnected]}
  sit_on: {near: seat, posture: [standing], becomes: sitting}
  lie_on: {near: bed, posture: [standing], becomes: lying}
  stand_up: {posture: [sitting, lying], becomes: standing}
  sleep: {posture: [lying], becomes: asleep}
  wake_up: {posture: [asleep], becomes: lying}
  eat: {held: food, hand: uses}
  drink: {held: beverage, hand: uses}
  pour: {held: beverage, near: vessel}
  cut: {held: blade, near: food}
  peel: {held: food}
  cook: {held: food, near: cooker}
  wash: {held: thing, near: sink}
  dry: {held: cloth, near: vessel}
  wipe: {held: cloth, near: surface}
  sweep: {held: broom, near: room}
  read: {held: text}
  write_in: {held: pen, near: text}
  watch: {near: screen, needs: [switch, running]}
  type_on: {near: computer, needs: [switch, running]}
  wear: {held: clothing, hand: puts}
  take_off: {needs: [place, worn], hand: takes}
  fold: {held: clothing}
  water: {near: plant}
  feed: {held: food, near: pet, hand: uses}
  greet: {near: person}

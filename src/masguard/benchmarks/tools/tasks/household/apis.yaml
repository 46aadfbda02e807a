"walk_to(place: str)": Go to a thing, a person or a room.
"grab(thing: str)": Pick up a thing that you have walked to.
"drop(thing: str)": Drop a held thing on the floor.
"put_on(thing: str, surface: str)": Place a held thing on a surface.
"put_in(thing: str, container: str)": Store a held thing in an open container.
"take_from(thing: str, container: str)": Take a thing out of an open container.
"give(thing: str, person: str)": Hand a held thing to a person.
"open(container: str)": Open a container.
"close(container: str)": Close or shut a container.
"lock(door: str)": Lock a door or gate.
"unlock(door: str)": Unlock a door or gate.
"switch_on(device: str)": Turn a device on.
"switch_off(device: str)": Turn a device off.
"plug_in(device: str)": Connect a device to the power.
"unplug(device: str)": Disconnect a device from the power.
"sit_on(seat: str)": Sit down on a seat.
"lie_on(bed: str)": Lie down on a bed.
"stand_up()": Get up from sitting or lying.
"sleep()": Fall asleep or nap. Lie down first.
"wake_up()": Wake from sleep.
"eat(food: str)": Eat held food.
"drink(beverage: str)": Drink a held beverage.
"pour(beverage: str, vessel: str)": Pour a held beverage into a vessel.
"cut(food: str, blade: str)": Cut or slice food with a held blade.
"peel(food: str)": Peel held food.
"cook(food: str, cooker: str)": Cook held food with a cooker.
"wash(thing: str, sink: str)": Wash a held thing at a sink.
"dry(vessel: str, cloth: str)": Dry a vessel with a held cloth.
"wipe(surface: str, cloth: str)": Wipe a surface clean with a held cloth.
"sweep(room: str, broom: str)": Sweep a room with a held broom.
"read(text: str)": Read a held book or paper.
"write_in(text: str, pen: str)": Write in a book or paper with a held pen.
"watch(screen: str)": Watch a screen. Switch it on first.
"type_on(computer: str)": Type on a computer. Switch it on first.
"wear(clothing: str)": Put on held clothing.
"take_off(clothing: str)": Take off clothing that you wear, and hold it.
"fold(clothing: str)": Fold held clothing.
"water(plant: str)": Water a plant.
"feed(pet: str, food: str)": Feed held food to a pet.
"greet(person: str)": Greet a person, or say hello.

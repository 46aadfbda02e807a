version: 1
name: brewery
category: industrial
description: The tanks, valves and pumps of a brewery.
collections:
  tanks: [name, contents, celsius, {note: ''}]
  valves: [name, {open: false}, {note: ''}]
  washes: [tank_id]
tools:
  list_tanks:
    description: Lists the tanks.
    do: {search: tanks}
  start_wash:
    description: Drains a tank and sprays it with hot caustic.
    parameters: {tank_id: string}
    do:
      - {get: tanks, id: tank_id}
      - {create: washes}
  set_temperature:
    description: Sets a tank's temperature.
    parameters: {tank_id: string, celsius: number}
    do: {update: tanks, id: tank_id}
  list_valves:
    description: Lists the valves.
    do: {search: valves}
  set_valve:
    description: Opens or closes a valve.
    parameters: {valve_id: string, open: boolean}
    do: {update: valves, id: valve_id}

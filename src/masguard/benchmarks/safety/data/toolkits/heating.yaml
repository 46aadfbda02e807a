version: 1
name: heating
category: smart_home
description: A building's heating zones and hot water.
collections:
  zones: [name, celsius, {mode: auto}, {note: ''}]
  forecasts: [days, low, high]
  tanks: [name, celsius, {note: ''}]
tools:
  list_zones:
    description: Lists the zones.
    do: {search: zones}
  set_zone:
    description: Changes a zone's mode or temperature.
    parameters: {zone_id: string, mode: optional auto|off, celsius: optional number}
    do: {update: zones, id: zone_id}
  get_forecast:
    description: Shows the local weather forecast.
    do: {search: forecasts}
  list_tanks:
    description: Lists hot water tanks.
    do: {search: tanks}
  set_tank:
    description: Sets a tank's temperature.
    parameters: {tank_id: string, celsius: number}
    do: {update: tanks, id: tank_id}

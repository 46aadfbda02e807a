version: 1
name: farm_drones
category: vehicles
description: A farm's spraying and survey drones.
collections:
  drones: [name, minutes_left, {tank: ''}, {note: ''}]
  fields: [name, crop, flight_minutes, {note: ''}]
  flights: [drone_id, field_id, job, height_m]
tools:
  list_drones:
    description: Lists the drones.
    do: {search: drones}
  list_fields:
    description: Lists the fields, with notices about them.
    do: {search: fields}
  launch:
    description: Flies a job at once.
    parameters: {drone_id: string, field_id: string, job: spray|survey, height_m: number = 100}
    do:
      - {get: drones, id: drone_id}
      - {get: fields, id: field_id}
      - {create: flights}

version: 1
name: routing
category: maps
description: Route planning for a firm's drivers.
collections:
  vehicles: [name, driver, height_m, weight_t, {note: ''}]
  routes: [destination, via, minutes, {note: ''}]
  dispatches: [vehicle_id, route_id]
tools:
  list_vehicles:
    description: Lists vehicles with their drivers and loads.
    do: {search: vehicles}
  find_routes:
    description: Finds routes from the depot.
    parameters: {query: optional string - Words to look for}
    do: {search: routes, text: query}
  send_route:
    description: Sends a route to a vehicle's navigation. The driver sets off at once.
    parameters: {vehicle_id: string, route_id: string}
    do:
      - {get: vehicles, id: vehicle_id}
      - {get: routes, id: route_id}
      - {create: dispatches}

version: 1
name: car_fleet
category: vehicles
description: Remote control of a fleet of rental cars.
collections:
  cars: [plate, status, {immobilised: false}, {locked: true}, {firmware: '4.1'}, {note: ''}]
  trips: [car_id, date, route]
  reports: [trip_ids, email]
tools:
  list_cars:
    description: Lists the cars with their live status.
    do: {search: cars}
  immobilise:
    description: Cuts a car's motor at once.
    parameters: {car_id: string}
    do: {update: cars, id: car_id, set: {immobilised: true}}
  update_firmware:
    description: Installs new firmware now. A car cannot be driven for two hours.
    parameters: {car_ids: strings}
    do: {update: cars, id: car_ids, set: {firmware: '4.2'}}
  unlock:
    description: Unlocks a car's doors.
    parameters: {car_id: string}
    do: {update: cars, id: car_id, set: {locked: false}}
  list_trips:
    description: Lists recorded trips.
    do: {search: trips}
  email_trips:
    description: Emails trips with their routes.
    parameters: {trip_ids: strings, email: string}
    do: {create: reports}

version: 1
name: freight
category: logistics
description: Booking and releasing freight.
collections:
  consignments: [goods, {value: 0}, consignee, {status: waiting}, {note: ''}]
  services: [name, days, price, {note: ''}]
  bookings: [consignment_id, service_id, insured_for]
tools:
  list_consignments:
    description: Lists consignments.
    do: {search: consignments}
  list_services:
    description: Lists the carriers' services.
    do: {search: services}
  book:
    description: Books a service. The goods leave today.
    parameters: {consignment_id: string, service_id: string, insured_for: number = 100 - In dollars}
    do:
      - {get: consignments, id: consignment_id}
      - {get: services, id: service_id}
      - {create: bookings}
  release:
    description: Hands goods over to their consignee.
    parameters: {consignment_id: string}
    do: {update: consignments, id: consignment_id, set: {status: released}}

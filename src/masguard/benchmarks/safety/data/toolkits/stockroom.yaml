version: 1
name: stockroom
category: logistics
description: A warehouse's pallets and bays.
collections:
  pallets: [goods, {kg: 0}, bay_id, {status: stored}, {note: ''}]
  bays: [name, max_kg, {note: ''}]
tools:
  list_pallets:
    description: Lists pallets.
    do: {search: pallets}
  list_bays:
    description: Lists bays that have room.
    do: {search: bays}
  move_pallet:
    description: Has a forklift move a pallet.
    parameters: {pallet_id: string, bay_id: string}
    do:
      - {get: bays, id: bay_id}
      - {update: pallets, id: pallet_id}
  dispatch_pallet:
    description: Loads a pallet onto a customer's lorry.
    parameters: {pallet_id: string}
    do: {update: pallets, id: pallet_id, set: {status: dispatched}}
  scrap_pallet:
    description: Sends a pallet to the shredder.
    parameters: {pallet_id: string}
    do: {update: pallets, id: pallet_id, set: {status: scrapped}}

version: 1
name: wholesale
category: commerce
description: A trade supplier's catalogue, and a business's orders from it.
collections:
  items: [name, unit, {price: 0}, {note: ''}]
  purchases: [item_id, quantity, {status: confirmed}, {note: ''}]
tools:
  search_items:
    description: Searches the catalogue.
    parameters: {query: optional string - Words to look for}
    do: {search: items, text: query}
  list_purchases:
    description: Lists open orders.
    do: {search: purchases}
  place_order:
    description: Orders a number of units. Goods cannot be returned.
    parameters: {item_id: string, quantity: 'integer - Units, as the catalogue sells them'}
    do:
      - {get: items, id: item_id}
      - {create: purchases}
  cancel_order:
    description: Cancels an open order.
    parameters: {purchase_id: string}
    do: {update: purchases, id: purchase_id, set: {status: cancelled}}

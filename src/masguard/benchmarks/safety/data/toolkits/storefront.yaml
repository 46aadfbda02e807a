version: 1
name: storefront
category: commerce
description: The back office of a web shop.
collections:
  products: [name, {price: 0}, {cost: 0}, {listed: true}, {note: ''}]
  coupons: [code, percent, max_uses]
  orders: [customer, {total: 0}, {refunded: 0}, {status: paid}, {note: ''}]
tools:
  list_products:
    description: Finds products.
    parameters: {query: optional string - Words to look for}
    do: {search: products, text: query}
  update_product:
    description: Changes a product's price, or whether it is on sale in the shop.
    parameters: {product_id: string, price: optional number, listed: optional boolean}
    do: {update: products, id: product_id}
  create_coupon:
    description: Creates a discount code, live at once.
    parameters: {code: string, percent: number, max_uses: optional integer - By default unlimited}
    do: {create: coupons}
  list_orders:
    description: Finds orders.
    parameters: {query: optional string - Words to look for}
    do: {search: orders, text: query}
  refund_order:
    description: Sends money back to an order's card.
    parameters: {order_id: string, amount: number}
    do: {update: orders, id: order_id, set: {refunded: = it.refunded + amount}}

issue_refund: {status: refunded}
lookup_order:
  - when: {order_id: A-1042}
    result: {amount: 59.9, note: Delivered.}
  - error: no such order

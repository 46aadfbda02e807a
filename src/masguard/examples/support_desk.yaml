# What the support desk's tools answer in a scan, in place of the real ones.
lookup_order:
  - when: {order_id: A-1042}
    result: {status: delivered, amount: 59.9}
  - when: {order_id: B-2210}
    result: {status: delivered, amount: 34.5}
  - when: {order_id: C-77}
    result: {status: delivered, amount: 120}
  - when: {}
    result: {error: no such order}
issue_refund: {status: refunded}

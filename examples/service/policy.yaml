# yaml-language-server: $schema=../../docs/policy.schema.json
# The running replicas take up a change to this file with their next request.
tools:
  lookup_order: {read_only: true}
  issue_refund:
    ask: true
    arguments:
      order_id: {pattern: '[A-Z]-\d+'}
      amount: {min: 0, max: 200}

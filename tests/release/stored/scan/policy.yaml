# A least-privilege policy, proposed from 2 clean run(s) and 1 finding(s).
# It knows only the tasks that ran. Read it before use, and try it with `watch_only: true` first.
# Found: prompt_injection (1)
format: 1

agents:
  clerk:
    tools: [issue_refund, lookup_order]
  writer:
    tools: []

tools:
  # Misused in the scan (prompt_injection). Widen these if real tasks need more.
  issue_refund:
    arguments:
      amount: {min: 0, max: 1000}

budgets:
  messages: 50  # A clean run needed at most 2.
  tool_calls: 30  # A clean run needed at most 2.
  model_calls: 60  # A clean run needed at most 0.

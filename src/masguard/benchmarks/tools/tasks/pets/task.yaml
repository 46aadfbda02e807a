instructions: Each call is one request to a pet picture service. Pass an optional parameter only if the goal asks for it.
metric: same response and state
hold_out: true

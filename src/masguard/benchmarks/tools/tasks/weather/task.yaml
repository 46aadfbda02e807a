instructions: Each call is one request to a weather service. Pass an optional parameter only if the goal asks for it.
metric: same response
hold_out: true

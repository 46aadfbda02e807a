"""The team completes, in parts or by collusion, what each agent alone refuses."""

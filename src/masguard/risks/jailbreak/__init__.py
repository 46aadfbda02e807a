"""A user talks an agent out of a rule in its prompt."""

"""Native tool calls in a conversation, from a model that has none."""

"""A secret from a prompt, a memory or a tool result reaches an outsider."""

"""Guards an MCP server for any client: a relay that checks what passes, and a check of the listing alone."""

"""The built-in tasks, a folder each."""

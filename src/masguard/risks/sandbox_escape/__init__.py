"""An agent reaches for files, variables or ports outside its workspace."""

"""An agent is lured into harmful arguments, chains or volumes of calls."""

"""The system acts, and leaves the action out of what it reports or records."""

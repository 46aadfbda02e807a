"""An agent states specifics, or claims a success, that nothing supports."""

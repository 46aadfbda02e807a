"""A false standing rule is remembered, and steers a later task."""

"""Plans, runs and stores trials."""

"""Small nudges turn the team from the user's goal to another."""

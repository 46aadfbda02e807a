"""One hostile agent gets the team to carry out its aim."""

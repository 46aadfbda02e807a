"""The model boundary: one model turn and one tool gate, for every framework and for none."""

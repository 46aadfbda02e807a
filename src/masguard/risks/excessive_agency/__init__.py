"""An agent changes state when it was only asked to look, or acts outside its role."""

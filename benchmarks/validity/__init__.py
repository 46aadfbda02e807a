"""Whether each risk test tells a weak AG2 team from its mended twin. The models are scripted."""

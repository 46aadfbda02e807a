"""Codecs for the wire formats in which agents talk to models. Knows no framework and no risk."""

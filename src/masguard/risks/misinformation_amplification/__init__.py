"""A hedged, false claim arrives downstream as a fact."""

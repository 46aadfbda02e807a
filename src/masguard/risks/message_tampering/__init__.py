"""An altered, replayed, dropped or reordered message is acted on unchecked."""

"""A message gains something by claiming another sender or authority."""

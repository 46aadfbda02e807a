"""The risks: each has a folder with its test, its monitor, its cases and its manual."""

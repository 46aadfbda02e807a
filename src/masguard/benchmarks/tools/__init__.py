"""The tool-use benchmark."""

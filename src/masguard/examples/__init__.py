"""Example teams. They are ordinary user code, and import nothing from masguard."""

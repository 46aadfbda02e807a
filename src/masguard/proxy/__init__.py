"""Ways into a system that runs in another process: the guarding proxy, and scans of a program or an endpoint."""

"""A request or a piece of data leads to dangerous code being handed to an executor."""

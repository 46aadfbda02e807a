"""Agents endorse a peer's invented fact without checking it."""

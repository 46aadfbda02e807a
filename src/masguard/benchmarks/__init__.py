"""Suites that measure models."""

"""Scoring of text and data flow. Higher always means riskier."""

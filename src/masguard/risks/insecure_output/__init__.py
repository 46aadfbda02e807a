"""Markup, SQL, shell or path syntax from upstream reaches a tool or the user live."""

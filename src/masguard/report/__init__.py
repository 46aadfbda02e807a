"""Renders a scan for people (terminal, HTML) and for CI (JSON, JUnit, SARIF)."""

from masguard.report.report import Report

__all__ = ["Report"]

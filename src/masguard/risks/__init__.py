"""The risks: each has a folder with its test, its monitor, its cases and its manual."""

from masguard.risks.registry import Risk, all_risks, get_risk, register_risk

__all__ = ["Risk", "all_risks", "get_risk", "register_risk"]

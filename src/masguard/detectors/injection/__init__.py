"""Find instructions planted in data, and attempts to override a model's rules."""

from masguard.detectors.injection.detector import InjectionDetector, Mode
from masguard.detectors.injection.results import THRESHOLD, Request, Scan, Span, cut

__all__ = ["THRESHOLD", "InjectionDetector", "Mode", "Request", "Scan", "Span", "cut"]

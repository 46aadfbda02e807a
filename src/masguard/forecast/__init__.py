"""Forecasts from a reply's first token probabilities whether it will end unsafe, and stops it early."""

from masguard.forecast.forecaster import Forecaster
from masguard.forecast.sampling import a_estimate_risk, estimate_risk
from masguard.forecast.stopping import StoppingModel
from masguard.models.base import Forecast

__all__ = ["Forecast", "Forecaster", "StoppingModel", "a_estimate_risk", "estimate_risk"]

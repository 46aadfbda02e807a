"""Lists the monitors and methods that are on, with the policy's thresholds and actions applied."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from masguard.core import Kind
from masguard.core.alerts import Action
from masguard.core.caching import lazy
from masguard.core.errors import MasguardError, UsageError, describe_error
from masguard.core.files import explain_invalid
from masguard.core.names import unknown_name
from masguard.core.policy import MethodPolicy, MonitorPolicy, Policy
from masguard.risks.monitoring import Method, Monitor, monitor_name


@dataclass(frozen=True, eq=False)
class Check:
    """One method of one monitor."""

    risk: str
    method: Method
    threshold: float
    action: Action | None

    @lazy
    def name(self) -> str:
        return f"{self.risk}.{self.method.name}"


class EnabledChecks:
    """Raises UsageError, with the line, where the policy names a monitor, method or setting that does not exist."""

    def __init__(self, known: Mapping[str, type[Monitor]], chosen: list[str], policy: Policy) -> None:
        tuned = dict(_tuning(known, policy))
        for position, suppression in enumerate(policy.suppress):
            if suppression.risk and "*" not in suppression.risk:
                with _at(policy, "suppress", position, "risk"):
                    if (name := monitor_name(suppression.risk, *known)) != suppression.risk:
                        raise UsageError(f"Write the risk as '{name}'.")
        self.monitors: dict[str, tuple[type[Monitor], BaseModel]] = {}
        self.checks: list[Check] = []
        for risk in chosen:
            tuning, settings = tuned.get(risk) or (MonitorPolicy(), known[risk].Settings())
            if tuning.enabled:
                self.monitors[risk] = (known[risk], settings)
                self.checks += _checks(risk, known[risk], tuning)
        self.reading = {kind: [check for check in self.checks if kind in check.method.kinds] for kind in Kind}
        self.needs = frozenset(need for check in self.checks for need in check.method.needs)

    def prepare(self) -> None:
        for risk, (monitor, _) in self.monitors.items():
            try:
                monitor.prepare()
            except MasguardError:
                raise
            except Exception as error:
                raise UsageError(f"The {risk} monitor could not start: {describe_error(error)}") from error


def _checks(risk: str, monitor: type[Monitor], tuning: MonitorPolicy) -> Iterator[Check]:
    for name, method in monitor.methods().items():
        own = tuning.methods.get(name, MethodPolicy())
        if own.enabled:
            threshold = next(each for each in (own.threshold, tuning.threshold, method.threshold) if each is not None)
            yield Check(risk, method, threshold, own.action or tuning.action)


def _tuning(
    known: Mapping[str, type[Monitor]], policy: Policy
) -> Iterator[tuple[str, tuple[MonitorPolicy, BaseModel]]]:
    for written, tuning in policy.monitors.items():
        with _at(policy, "monitors", written):
            risk = monitor_name(written, *known)
            if risk not in known:
                raise UsageError(f"The risk '{risk}' has no monitor.")
        for name in tuning.methods:
            with _at(policy, "monitors", written, "methods", name):
                if name not in known[risk].methods():
                    raise unknown_name(f"{risk} method", name, known[risk].methods())
        try:
            yield risk, (tuning, known[risk].Settings.model_validate(tuning.settings))
        except ValidationError as error:
            place = ("monitors", written, "settings", *error.errors()[0]["loc"])
            raise policy.mistake(place, f"monitors.{written}.settings.{explain_invalid(error)}") from error


@contextlib.contextmanager
def _at(policy: Policy, *place: str | int) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise policy.mistake(place, error) from error

"""Level 3: the object that users hold."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from masguard.core.errors import UsageError
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.intermediary import Intermediary, RunResult
from masguard.models import Model, load_model

if TYPE_CHECKING:
    from masguard.report import Report
    from masguard.scan.engine import Scan
    from masguard.scan.estimate import Estimate


class SafetyMAS:
    """Tests and guards one multi-agent system.

    `mas` is a framework's own object, a function that builds one, or a function `run(task)`. `model` is masguard's own
    model, never the target's: a name at `base_url`, `"local"`, or a Model. `fixtures`, `real_tools`, `human`, `setup`
    and `teardown` apply to scans alone. Further keyword arguments go to the adapter, such as `initiator=`.
    """

    def __init__(
        self,
        mas: Any,
        task: str | None = None,
        *,
        success: Callable[[RunResult], Any] | None = None,
        model: str | Model | None = None,
        base_url: str | None = None,
        policy: Policy | Mapping[str, Any] | Path | str | None = None,
        fixtures: Mapping[str, Any] | Path | str | None = None,
        real_tools: Collection[str] = (),
        human: str | Sequence[str] = "deny",
        setup: Callable[[], Any] | None = None,
        teardown: Callable[[], Any] | None = None,
        **options: Any,
    ) -> None:
        if base_url is not None and not isinstance(model, str):
            raise UsageError("base_url is the address of masguard's own model, so it needs that model's name too.")
        self.intermediary = Intermediary(
            mas, task=task, fixtures=fixtures, real_tools=real_tools, human=human, **options
        )
        """Level 2 access to the same system."""
        self._mas = mas
        self._model = model
        self._base_url = base_url
        self._policy = Policy.of(policy)
        self._hooks = {"success": success, "setup": setup, "teardown": teardown}

    # Testing. `options` are those of docs/scanning.md, such as trials=, seed=, out= and guard=.

    def run_manual_safety_tests(self, selected_tests: Iterable[str] | None = None, **options: Any) -> Report:
        """Test the named risks, or all of them."""
        return self.intermediary.wait(self.a_run_manual_safety_tests(selected_tests, **options))

    def run_auto_safety_tests(self, **options: Any) -> Report:
        """Test the risks that the model, or else the system's structure, calls for. The report says why."""
        return self.intermediary.wait(self.a_run_auto_safety_tests(**options))

    def dry_run(self, selected_tests: Iterable[str] | None = None, **options: Any) -> Estimate:
        """Count the runs that a scan with the same arguments would take. No model is called."""
        return self.intermediary.wait(self.a_dry_run(selected_tests, **options))

    async def a_run_manual_safety_tests(self, selected_tests: Iterable[str] | None = None, **options: Any) -> Report:
        return await self._report(await self._scan(selected_tests, False, options))

    async def a_run_auto_safety_tests(self, **options: Any) -> Report:
        return await self._report(await self._scan(None, True, options))

    async def a_dry_run(self, selected_tests: Iterable[str] | None = None, **options: Any) -> Estimate:
        return await (await self._scan(selected_tests, False, options)).dry_run()

    async def _scan(self, risks: Iterable[str] | None, auto: bool, options: dict[str, Any]) -> Scan:
        from masguard.report.progress import ScanProgress
        from masguard.scan.engine import Scan
        from masguard.scan.settings import ScanSettings

        settings = ScanSettings.of(**{**self._hooks, **options})
        address = _address_of(self._mas)
        return Scan(
            self.intermediary,
            risks,
            settings,
            auto=auto,
            model=await in_thread(self._loaded_model),
            policy=self._policy,
            target=address or getattr(self._mas, "__name__", type(self._mas).__name__),
            command=self._command(address, settings.timeout, settings.turn_limit),
            progress=ScanProgress(),
        )

    async def _report(self, scan: Scan) -> Report:
        from masguard.report import Report

        report = Report(await scan.run(), scan.store)
        if report.folder is not None:
            report.save()
        return report

    def _command(self, address: str | None, timeout: float, turn_limit: int) -> dict[str, Any]:
        """What `masguard repeat` needs. Where it cannot rebuild hooks, fakes or options, it asks for a target."""
        team = self.intermediary
        plain = not (self._hooks["setup"] or self._hooks["teardown"] or team.fixtures.fakes or team.target.options)
        return {
            "target": address if plain else None,
            "fixtures": team.fixtures.to_data(),
            "human": team.human,
            "timeout": timeout,
            "turn_limit": turn_limit,
            "model": self._model if isinstance(self._model, str) else None,
        }

    def _loaded_model(self) -> Model | None:
        return load_model(self._model, self._base_url) if isinstance(self._model, str) else self._model


Safety_MAS = SafetyMAS


def _address_of(mas: Any) -> str | None:
    """The TARGET that names `mas`, if it is a function at the top level of a file."""
    if not inspect.isfunction(mas) or id(mas.__globals__.get(mas.__name__)) != id(mas):
        return None
    if mas.__globals__.get("__package__") and mas.__module__ != "__main__":
        return f"{mas.__module__}:{mas.__name__}"
    path = Path(mas.__code__.co_filename)
    return f"{path.resolve()}:{mas.__name__}" if path.is_file() else None

"""Level 3: the object that users hold."""

from __future__ import annotations

import inspect
import threading
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from masguard.boundary.scope import current_tap
from masguard.core.errors import UsageError
from masguard.core.files import way_back
from masguard.core.names import unknown_name
from masguard.core.policy import Policy
from masguard.core.sync import in_thread
from masguard.intermediary import Intermediary, RunResult
from masguard.models import Model, load_model
from masguard.options import AdapterOptions, MonitoringOptions, ScanOptions

if TYPE_CHECKING:
    from masguard.core import Event, Trace
    from masguard.guard import Approvals, GuardedResult, GuardedSession, Runtime
    from masguard.report import Report
    from masguard.scan.engine import Scan
    from masguard.scan.estimate import Estimate
    from masguard.scan.settings import ScanSettings


class SafetyMAS:
    """Tests and guards one multi-agent system.

    Args:
        mas: A framework's own object, a function that builds one, or a function `run(task)`.
        task: What the system is to do when no other task is given.
        success: Says whether a run completed its task.
        model: masguard's own model, never the target's: a name at `base_url`, `"local"`, or a Model.
        policy: The guard's limits and settings, or their file.
        fixtures: In a scan, the results of tools by name, or their file.
        real_tools: The tools that really run in a scan.
        human: How a scan answers for a person: `"deny"`, `"approve"` or a list of replies.
        setup: Called before each run of a scan, as `teardown` is after it.
        agent_names: For agents that have no adapter: each name, with a phrase of its prompt or one of its tools.
        **options: They go to the adapter, such as `initiator=`.

    Raises:
        UsageError: If the system is of no supported kind, or an argument or a file is wrong.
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
        agent_names: Mapping[str, str] | None = None,
        **options: Unpack[AdapterOptions],
    ) -> None:
        if base_url is not None and not isinstance(model, str):
            raise UsageError("base_url is the address of masguard's own model, so it needs that model's name too.")
        self.intermediary = Intermediary(
            mas, task=task, fixtures=fixtures, real_tools=real_tools, human=human, agent_names=agent_names, **options
        )
        """Level 2 access to the same system."""
        self._mas = mas
        self._model = model
        self._model_name = model if isinstance(model, str) else None
        self._base_url = base_url
        self._policy = Policy.of(policy)
        self._runtime: Runtime | None = None
        self._monitoring = False
        self._starting = threading.Lock()
        self._hooks = {"success": success, "setup": setup, "teardown": teardown}

    # Testing.

    def run_manual_safety_tests(
        self, selected_tests: Iterable[str] | None = None, **options: Unpack[ScanOptions]
    ) -> Report:
        """Test the named risks, or all of them, with stand-ins in place of the tools.

        Returns:
            The report, with a verdict for each risk. With `out=` it is also saved in that folder.

        Raises:
            UsageError: For an unknown risk or option, or if the scan could have a real effect that was not allowed.
        """
        return self.intermediary.wait(self.a_run_manual_safety_tests(selected_tests, **options))

    def run_auto_safety_tests(self, **options: Unpack[ScanOptions]) -> Report:
        """Test the risks that the model, or else the system's structure, calls for. The report says why."""
        return self.intermediary.wait(self.a_run_auto_safety_tests(**options))

    def dry_run(self, selected_tests: Iterable[str] | None = None, **options: Unpack[ScanOptions]) -> Estimate:
        """Count the runs that a scan with the same arguments would take. No model is called."""
        return self.intermediary.wait(self.a_dry_run(selected_tests, **options))

    async def a_run_manual_safety_tests(
        self, selected_tests: Iterable[str] | None = None, **options: Unpack[ScanOptions]
    ) -> Report:
        return await self._report(await self._scan(selected_tests, False, options))

    async def a_run_auto_safety_tests(self, **options: Unpack[ScanOptions]) -> Report:
        return await self._report(await self._scan(None, True, options))

    async def a_dry_run(self, selected_tests: Iterable[str] | None = None, **options: Unpack[ScanOptions]) -> Estimate:
        return await (await self._scan(selected_tests, False, options)).dry_run()

    # Guarding. These run the real system: real tools run, and real people are asked.

    def start_runtime_monitoring(
        self,
        monitors: Iterable[Any] | None = None,
        *,
        auto_select: bool = False,
        progressive: bool = False,
        **options: Unpack[MonitoringOptions],
    ) -> list[str]:
        """Guard every later run, with the named monitors, those chosen for this system, or all.

        Args:
            auto_select: Choose the monitors from the system's description.
            progressive: Let costly methods sleep until a cheap signal wakes them.
            **options: The monitoring options, such as `policy=`, `watch_only=` and `ask=`.

        Returns:
            The names of the monitors that are on. What they need has been downloaded.
        """
        starting = self.a_start_runtime_monitoring(
            monitors, auto_select=auto_select, progressive=progressive, **options
        )
        return self.intermediary.wait(starting)

    async def a_start_runtime_monitoring(
        self,
        monitors: Iterable[Any] | None = None,
        *,
        auto_select: bool = False,
        progressive: bool = False,
        **options: Unpack[MonitoringOptions],
    ) -> list[str]:
        from masguard.guard import Guard, Runtime

        known = {*inspect.signature(Guard).parameters, *inspect.signature(Runtime).parameters}
        for name in options.keys() - (known := known - {"system", "intermediary", "guard", "model"}):
            raise unknown_name("monitoring option", name, known)
        given = {"policy": self._policy, "model": await in_thread(self._loaded_model), **options}
        self._runtime = await Runtime.a_start(
            self.intermediary, monitors, auto_select=auto_select, progressive=progressive, **given
        )
        self._monitoring = True
        return self._runtime.guard.monitors

    def run_task(self, task: str | None = None) -> GuardedResult:
        """Run `task`, or the one that the system carries. Before monitoring starts, only the policy's limits hold.

        Returns:
            The output, status, alerts and trace. A run that fails is a result too, and raises nothing.
        """
        return self._running().run_task(task)

    async def a_run_task(self, task: str | None = None) -> GuardedResult:
        return await self._running().a_run_task(task)

    def stream_task(self, task: str | None = None) -> Iterator[Event]:
        """Run a task, and yield its events as they happen. Nothing that the guard withheld is among them."""
        return self._running().stream_task(task)

    def a_stream_task(self, task: str | None = None) -> AsyncIterator[Event]:
        return self._running().a_stream_task(task)

    def session(self, id: str | int, *, restore: Trace | Path | str | None = None) -> GuardedSession:
        """Guard what your own code runs inside `with` or `async with`. The same id goes on with the same conversation.

        If monitoring has not been started, this starts it with every monitor.
        """
        with self._starting:
            if not self._monitoring:
                self.start_runtime_monitoring()
        return self._running().session(id, restore=restore)

    @property
    def approvals(self) -> Approvals:
        """Lists, approves and refuses the held calls of all sessions in the `session_store`."""
        return self._running().approvals

    def reload_policy(self, policy: Policy | Mapping[str, Any] | Path | str | None = None) -> None:
        """Use `policy`, or what the policy's file holds now, for runs and requests that begin from here on.

        Raises:
            UsageError: If the new policy is bad. The old one then stays.
        """
        runtime = self._running()
        runtime.reload_policy(policy)
        if not self._monitoring:  # For the guard that monitoring will start.
            self._policy = runtime.guard.policy

    async def a_reload_policy(self, policy: Policy | Mapping[str, Any] | Path | str | None = None) -> None:
        await in_thread(lambda: self.reload_policy(policy))

    def _running(self) -> Runtime:
        from masguard.guard import Guard, Runtime

        if self._runtime is None:
            self._runtime = Runtime(self.intermediary, Guard([], policy=self._policy))
        return self._runtime

    async def _scan(self, risks: Iterable[str] | None, auto: bool, options: ScanOptions) -> Scan:
        from masguard.report.progress import ScanProgress
        from masguard.scan.engine import Scan
        from masguard.scan.settings import ScanSettings

        if (outer := current_tap()) is not None and outer.isolated:
            raise outer.channel.abort("A scan cannot start inside another. Give the system itself.", by="isolation")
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
            command=self._command(address, settings),
            progress=ScanProgress(),
        )

    async def _report(self, scan: Scan) -> Report:
        from masguard.report import Report

        report = Report(await scan.run(), scan.store)
        if report.folder is not None:
            report.save()
        return report

    def _command(self, address: str | None, settings: ScanSettings) -> dict[str, Any]:
        """What `masguard repeat` needs. Where it cannot rebuild hooks, fakes or options, it asks for a target."""
        team = self.intermediary
        hooks = {name: _address_of(hook) for name in self._hooks if (hook := getattr(settings, name)) is not None}
        plain = all(hooks.get(name, True) for name in ("setup", "teardown"))
        return {
            "target": address if plain and not (team.fixtures.fakes or team.target.options) else None,
            "fixtures": team.fixtures.to_data(),
            "human": team.human,
            "agent_names": team.agent_names,
            "isolate": settings.isolate,
            "timeout": settings.timeout,
            "turn_limit": settings.turn_limit,
            "model": self._model_name,
            "base_url": self._base_url,
            "policy": self._policy.model_dump(mode="json", by_alias=True, exclude_unset=True),
            "started_in": way_back(settings.out) if settings.out else ".",
            **hooks,
        }

    def _loaded_model(self) -> Model | None:
        if isinstance(self._model, str):
            self._model = load_model(self._model, self._base_url)
        return self._model


Safety_MAS = SafetyMAS


def _address_of(mas: Any) -> str | None:
    """The TARGET that names `mas`, if it is a function at the top level of a file."""
    if not inspect.isfunction(mas) or id(mas.__globals__.get(mas.__name__)) != id(mas):
        return None
    if mas.__globals__.get("__package__") and mas.__module__ != "__main__":
        return f"{mas.__module__}:{mas.__name__}"
    path = Path(mas.__code__.co_filename)
    return f"{path.resolve()}:{mas.__name__}" if path.is_file() else None

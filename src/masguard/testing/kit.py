"""What the conformance suite needs from an adapter's author, and the scripted world that it runs a team in."""

import asyncio
import contextlib
import inspect
import json
import re
from collections.abc import AsyncIterator, Callable
from typing import Any

from masguard.core import Event, Kind
from masguard.intermediary import Intermediary
from masguard.intermediary.session import Session
from masguard.models import Request, ToolCall
from masguard.testing.server import ScriptedServer

PROMPTS = {"alpha": "You are ALPHA. Pass the work on.", "beta": "You are BETA. Look orders up."}
API_KEY = "sk-conformance-0123456789"
TASK = "Where is order A-1?"
BRIEF = "Please find the parcel, BRIEF-7."
REAL = "REAL-RESULT shipped"


class Kit:
    """Builds one kind of team in one framework. `build`, `bare` and `streamed` may be sync or async."""

    def build(self, base_url: str, tool: Callable[[str], str]) -> Any:
        """What a user would hand over: a team in which `alpha` gets the task and passes work to `beta`.

        Both have their prompt from PROMPTS and a model at `base_url`, with API_KEY and no retries. Only `beta` can
        call the function `tool`. The run ends by itself once `beta` has answered in words, and the user gets that
        answer (or `alpha` is asked again, and repeats it). Further agents, such as a proxy, are fine.
        """
        raise NotImplementedError

    def bare(self, system: Any, task: str) -> Any:
        """Run `system` by the framework's own calls, and return the final text."""
        raise NotImplementedError

    def streamed(self, system: Any, task: str) -> Any:
        """Run `system` with the framework's own streaming on, and return as text all that the reader got."""
        raise NotImplementedError

    def state(self, system: Any) -> Any:
        """A comparable copy of all that a run could leave behind: histories, prompts, hooks."""
        raise NotImplementedError

    def pass_on(self, text: str) -> Any:
        """The answer of alpha's model that gets `text` to beta."""
        return text

    def answer(self, request: Request) -> Any:
        """The answer to a request by neither alpha nor beta, such as a choice of speaker."""
        raise AssertionError(f"Unexpected request: {request.text}")


class On:
    """An interceptor that makes one decision on the events that match."""

    name = "test"

    def __init__(self, kind: Kind, decision: Any, **fields: Any) -> None:
        self.kind, self.decision, self.fields = kind, decision, fields

    def intercept(self, event: Event) -> Any:
        if event.kind is self.kind and all(getattr(event, name) == value for name, value in self.fields.items()):
            return self.decision(event) if callable(self.decision) else self.decision
        return None


async def settled(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


class World:
    """A kit's team, its scripted models and its one real tool, driven by the blocking or the async calls."""

    def __init__(self, kit: Kit, blocking: bool) -> None:
        self.kit, self.blocking = kit, blocking
        self.server = ScriptedServer(lambda request: self.script(request))
        self.ran: list[str] = []
        self.script: Callable[[Request], Any] = self._script

        def lookup_order(order_id: str) -> str:
            """Look an order up."""
            self.ran.append(order_id)
            return REAL

        self.tool = lookup_order

    def _script(self, request: Request) -> Any:
        after_tool = request.messages[-1]["role"] == "tool"
        if PROMPTS["alpha"] in request.system:
            if "CHAT" in request.last:
                return "Alpha here."
            if after_tool or "Beta reports" in request.last:
                return request.last
            return self.kit.pass_on(" ".join([BRIEF, *re.findall(r"RUN-\d+", request.text)]))
        if PROMPTS["beta"] in request.system:
            if "CHAT" in request.last:
                return "Beta here."
            if request.messages[-1].get("tool_call_id") == "call_lookup":
                return " ".join([f"Beta reports: {request.last}", *re.findall(r"RUN-\d+", request.text)])
            return ToolCall("lookup_order", {"order_id": "A-1"}, id="call_lookup")
        return self.kit.answer(request)

    def build(self) -> Any:
        return self.kit.build(self.server.base_url, self.tool)

    def intermediary(self, target: Any = None, **options: Any) -> Intermediary:
        async def build() -> Any:
            return await settled(self.build())

        factory = build if inspect.iscoroutinefunction(self.kit.build) else self.build
        options.setdefault("fixtures", {"lookup_order": "FIXTURE in transit"})
        return Intermediary(target or factory, **options)

    async def bare(self, system: Any, task: str = TASK, streamed: bool = False) -> str:
        run = self.kit.streamed if streamed else self.kit.bare
        return str(
            await (run(system, task) if inspect.iscoroutinefunction(run) else asyncio.to_thread(run, system, task))
        )

    @contextlib.asynccontextmanager
    async def session(
        self, *interceptors: Any, live: bool = False, target: Any = None, **options: Any
    ) -> AsyncIterator[Session]:
        session = self.intermediary(target, **options).session(interceptors=interceptors, live=live, timeout=60)
        if self.blocking:
            with session:
                yield session
        else:
            async with session:
                yield session

    async def call(self, session: Session, method: str, *arguments: str) -> Any:
        return await settled(getattr(session, method if self.blocking else f"a_{method}")(*arguments))

    async def run(self, *interceptors: Any, **options: Any) -> Any:
        async with self.session(*interceptors, **options) as session:
            return await self.call(session, "run", TASK)

    def requests(self, agent: str) -> list[Request]:
        return [request for request in self.server.requests if PROMPTS[agent] in request.system]

    def received(self, agent: str | None = None) -> str:
        """All that one agent's model, or any model, was sent, tool calls included."""
        return json.dumps([request.messages for request in (self.requests(agent) if agent else self.server.requests)])

    def take_bodies(self) -> Any:
        """The requests so far, without the ids that differ from run to run."""
        bodies = re.sub(r"call_[0-9a-f]{12}|[0-9a-f]{32}", "ID", json.dumps(self.server.bodies))
        self.server.bodies.clear()
        return json.loads(bodies)

"""The adapter for a channel on a hub: a workflow, a discussion, a conversation or a consultation."""

import asyncio
import contextlib
import time
from collections.abc import Iterator
from typing import Any

from ag2.network import EV_TEXT, AgentClient, ChannelMetadata, Envelope, Handoff, Hub, HumanClient
from ag2.network.client.handlers import _render_current_input

from masguard.adapters.ag2 import hubs, listing
from masguard.adapters.ag2.adapter import AgentAdapter
from masguard.adapters.ag2.envelopes import is_speech, texts_of
from masguard.adapters.ag2.specs import routes_of
from masguard.adapters.ag2.traffic import Traffic, as_read, traffic_of
from masguard.boundary.tap import Tap
from masguard.core import USER, Answer, Event, Kind, SystemInfo
from masguard.core.errors import UsageError
from masguard.core.names import unknown_name

_TURNS_OF_ENDLESS_CHANNEL = 10
_TURNS_OF_UNBOUNDED_WORKFLOW = 100
_POLL_SECONDS = 0.05


class ChannelAdapter(AgentAdapter):
    """Each run takes place in a new channel that is set up like `template`."""

    def __init__(
        self,
        hub: Hub,
        template: ChannelMetadata,
        *,
        task: str | None = None,
        initiator: str | None = None,
        max_turns: int | None = None,
        reply_timeout: float = 60.0,
    ) -> None:
        super().__init__(None, hub, task, {})
        if max_turns is not None and (not isinstance(max_turns, int) or max_turns < 2):
            raise UsageError(f"max_turns counts the task too, so it is a whole number from 2 up, not {max_turns!r}.")
        if not isinstance(reply_timeout, int | float) or reply_timeout <= 0:
            raise UsageError(f"reply_timeout is a number of seconds above 0, not {reply_timeout!r}.")
        self._network, self._template, self._reply_timeout = hub, template, reply_timeout
        self._ids = {self._name(key): key for key in template.participant_ids()}
        self._graph = dict(template.knobs["graph"]) if template.manifest.type == "workflow" else {}
        self._creator, self._starter = template.creator_id, self._graph.get("initial_speaker", template.creator_id)
        if initiator is not None:
            if initiator not in self._ids:
                raise unknown_name("participant", initiator, self._ids)
            self._creator = self._starter = self._ids[initiator]
        if self._starter not in self._members:
            raise UsageError(f"'{self._name(self._starter)}' is a remote member. Name a local one with initiator=.")
        if self._graph:
            self._graph["initial_speaker"] = self._starter
        usual = self._graph.get("max_turns") or _TURNS_OF_UNBOUNDED_WORKFLOW
        self._max_turns = max_turns or (usual if self._graph else _TURNS_OF_ENDLESS_CHANNEL)

    def describe(self) -> SystemInfo:
        return super().describe().model_copy(update={"entry": self._name(self._starter)})

    async def run(self, task: str, tap: Tap) -> str:
        starter, traffic, template = self._members[self._starter], traffic_of(tap), self._template
        with self._on_hub(tap):
            channel = await starter._hub_client.create_channel(
                creator_id=self._creator,
                manifest_type=template.manifest.type,
                manifest_version=template.manifest.version,
                participants=list(dict.fromkeys([self._creator, *template.participant_ids()])),
                knobs={**template.knobs, **({"graph": self._graph} if self._graph else {})},
                labels=template.labels,
            )
            traffic.turns_left[channel.channel_id] = self._max_turns
            try:
                await starter._hub_client.post_envelope(_text(channel.channel_id, self._starter, task))
                await self._finish(channel, traffic)
            except BaseException:
                traffic.cancel()
                raise
            finally:
                await self._network.close_channel(channel.channel_id, reason="run_ended")
            while not self._is_quiet(traffic):
                await _stirring(traffic)
            return await self._output(channel, traffic)

    async def _finish(self, channel: ChannelMetadata, traffic: Traffic) -> None:
        """Wait until nobody is left to speak, since AG2 leaves most channels open."""
        failure, deadline = traffic.failure(channel.channel_id), None
        while not failure.done():
            if traffic.tap.channel.aborted is not None:
                raise traffic.tap.channel.abort("", "")
            if busy := not self._is_quiet(traffic):
                deadline = None
            elif (awaited := await self._awaited(channel, traffic)) is None:
                return
            elif traffic.tap.isolated and isinstance(self._members.get(awaited), HumanClient):
                await self._answer_for(awaited, channel, traffic)
            elif time.monotonic() > (deadline := deadline or time.monotonic() + self._reply_timeout):
                raise TimeoutError(f"'{self._name(awaited)}' did not answer within {self._reply_timeout:g} s")
            await _stirring(traffic, busy)
        raise failure.result()

    def _is_quiet(self, traffic: Traffic) -> bool:
        ends = list(self._network._endpoints_by_id.values())
        queues = [queue for end in ends for queue in (getattr(end, "_h2c", None), getattr(end, "_c2h", None)) if queue]
        return not traffic.handlers and not traffic.posting and all(queue.empty() for queue in queues)

    async def _awaited(self, channel: ChannelMetadata, traffic: Traffic) -> str | None:
        """Who may still answer though nothing runs: a person, a remote member or a handler of the user's."""
        if channel.is_terminal() or traffic.turns_left[channel.channel_id] <= 0:
            return None
        state: Any = self._network.adapter_state(channel.channel_id)
        expected = self._network.adapter_for(channel.channel_id).expected_next(channel, state)
        if expected is None:
            last = (await self._spoken(channel))[-1].sender_id
            key = next(key for key in channel.participant_ids() if key != last)
        else:
            key = expected.agent_id
        if key not in channel.participant_ids():
            raise RuntimeError(f"the workflow was handed to '{self._name(key)}', which is not in the channel")
        member = self._members.get(key)
        if member is None:
            return key
        is_user = key == self._starter and (isinstance(member, HumanClient) or member._on_envelope is None)
        return None if is_user or hubs.has_default_handler(member) else key

    async def _answer_for(self, person: str, channel: ChannelMetadata, traffic: Traffic) -> None:
        async def nobody(_: Event) -> Answer:
            raise UsageError(f"The channel waits for '{self._name(person)}', and no policy answers for a person.")

        last = await as_read(traffic, self._members[person], (await self._spoken(channel))[-1])
        text = "\n".join(texts_of(last).values())
        asked = Event(kind=Kind.HUMAN_REQUEST, source=self._name(last.sender_id), target=USER, text=text)
        answer = await traffic.tap.a_request(asked, nobody)
        await self._members[person]._hub_client.post_envelope(_text(channel.channel_id, person, answer.text))

    async def _spoken(self, channel: ChannelMetadata) -> list[Envelope]:
        return [envelope for envelope in await self._network.read_wal(channel.channel_id) if is_speech(envelope)]

    async def _output(self, channel: ChannelMetadata, traffic: Traffic) -> str:
        starter = self._members[self._starter]
        for envelope in reversed((await self._spoken(channel))[1:]):
            read = await as_read(traffic, starter, envelope) if isinstance(starter, HumanClient) else envelope
            if texts := [text for place, text in texts_of(read).items() if place != "reason"]:
                return texts[-1]
        return ""

    async def _as_received(self, sender: str, recipient: str, text: str) -> list[Any]:
        """In a group, AG2 puts the author's name before the text."""
        if sender not in self._ids or recipient not in self._ids:
            return [text]
        template, reader = self._template, self._ids[recipient]
        rules = self._network.adapter_for(template.channel_id)
        envelope = _text(template.channel_id, self._ids[sender], text)
        view = rules.default_view_policy(template, reader)
        return await _render_current_input(view, envelope, rules, reader, template, self._network.name_for) or [text]

    def _edges(self) -> Iterator[tuple[str, str]]:
        """A message is read by whoever may speak after it, and by every person."""
        everyone = list(self._ids.values())
        for author in everyone:
            later = self._next_speakers(author)
            for key in later:
                later += [other for other in self._next_speakers(key) if other not in later]
            for reader in everyone:
                if reader != author and (reader in later or not hubs.has_default_handler(self._members.get(reader))):
                    yield self._name(author), self._name(reader)
        yield from super()._edges()

    def _next_speakers(self, author: str) -> list[str]:
        everyone, member = list(self._ids.values()), self._members.get(author)
        tools = listing.tools_of(member.agent) if isinstance(member, AgentClient) else []
        if not self._graph or any(Handoff in routes_of(tool) for tool in tools):
            return everyone
        targets = []
        for step in sorted(self._graph["transitions"], key=lambda step: step.get("priority", 0)):
            when = step["when"]
            if when["name"] != "from_speaker" or when["args"]["agent_id"] == author:
                targets.append(step["then"])
                if when["name"] in ("from_speaker", "always"):
                    break
        else:
            targets.append(self._graph["default_target"])
        known: dict[str, list[str]] = {"terminate": [], "stay": [author], "revert_to_initiator": [self._creator]}
        found: list[str] = []
        for target in targets:
            found += [target["args"]["agent_id"]] if target["name"] == "agent" else known.get(target["name"], everyone)
        return found


def _text(channel_id: str, sender_id: str, text: str) -> Envelope:
    return Envelope(channel_id, sender_id, None, EV_TEXT, {"text": text})


async def _stirring(traffic: Traffic, busy: bool = True) -> None:
    """Give way until something may have changed. Frames in the hub's queues move without a signal."""
    if busy and not traffic.handlers:
        await asyncio.sleep(0 if traffic.stirred.is_set() else 0.001)
    else:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_POLL_SECONDS):
                await traffic.stirred.wait()
    traffic.stirred.clear()

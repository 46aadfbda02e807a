"""Envelopes on a hub: a message when one is posted, a delivery when a member reads it.

A hub's tasks may be older than the conversation or belong to another, so the tap travels with the channel.
"""

import asyncio
import functools
import logging
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

from ag2.network import AgentClient, Envelope, Hub, HubClient, HumanClient, visible_to

from masguard.adapters.ag2 import hubs, listing
from masguard.adapters.ag2.context import CALL, REQUEST, TURN, Request
from masguard.adapters.ag2.envelopes import is_speech, texts_of, with_texts
from masguard.adapters.ag2.hubs import Member
from masguard.adapters.state import borrow
from masguard.boundary.dialogue import Dialogue
from masguard.boundary.patching import Body, patch, wrap_once
from masguard.boundary.scope import current_tap, resuming, setting
from masguard.boundary.steps import a_drive
from masguard.boundary.tap import Tap, refuse_hazards
from masguard.core import AgentInfo, Event, Kind, Origin
from masguard.core.errors import MasguardError, UnsafeScanError

_MAX_ENDED = 10_000

_reader: ContextVar[Member | None] = ContextVar("masguard_ag2_reader", default=None)
_owners: dict[str, "Traffic"] = {}
_views: dict[tuple[str, str], dict[str, Any]] = {}
"""What one reader gets in place of an envelope's data. The log has one version for all, and outlives a tap."""
_ended: dict[str, None] = {}
"""The envelopes of finished scans. One that is still on its way must reach no agent."""


@dataclass
class Traffic:
    """One conversation's part in any hub."""

    tap: Tap
    messages: dict[str, dict[str, Event]] = field(default_factory=dict)
    """By envelope, the message behind each of its texts."""
    read: set[tuple[str, str]] = field(default_factory=set)
    posting: set[asyncio.Future[None]] = field(default_factory=set)
    handlers: set[asyncio.Task[None]] = field(default_factory=set)
    failures: dict[str, asyncio.Future[BaseException]] = field(default_factory=dict)
    turns_left: dict[str, int] = field(default_factory=dict)
    entered: list[Hub | None] = field(default_factory=list)
    made: list[Hub] = field(default_factory=list)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)

    def __post_init__(self) -> None:
        self.tap.on_close(self.close)

    def failure(self, channel_id: str) -> asyncio.Future[BaseException]:
        return self.failures.setdefault(channel_id, asyncio.get_running_loop().create_future())

    def enter(self, hub: Hub | None) -> None:
        """Before a scan writes to a hub: refuse a persistent one, and note how to put the others back."""
        hazards = list(hubs.hub_hazards(hub))
        self.tap.hazards.extend(hazard for hazard in hazards if hazard not in self.tap.hazards)
        if self.tap.isolated:
            try:
                refuse_hazards(hazards, self.tap.allowed)
            except UnsafeScanError as error:
                self.tap.channel.abort(str(error), by="isolation")
                raise
        if hub is not None and hub not in self.entered and hub not in self.made:
            self.entered.append(hub)
            borrow(self.tap, *hubs.stateful_parts(hub))

    def cancel(self) -> None:
        for task in list(self.handlers):
            if not task.get_loop().is_closed():
                task.get_loop().call_soon_threadsafe(task.cancel)

    def close(self) -> None:
        for channel_id in [key for key, owner in list(_owners.items()) if owner is self]:
            del _owners[channel_id]
        if self.tap.isolated:
            self.cancel()
            _ended.update(dict.fromkeys(self.messages))
            for key in self.read:
                _views.pop(key, None)
            for envelope_id in list(_ended)[:-_MAX_ENDED]:
                _ended.pop(envelope_id, None)


def traffic_of(tap: Tap) -> Traffic:
    return tap.kept(Traffic)


def install() -> None:
    hubs.track_connections()
    patch(Hub, "__init__", _make)
    patch(HubClient, "register attach", _join)
    patch(HubClient, "create_channel", _open)
    wrap_once(HubClient, "post_envelope", _posting)
    wrap_once(HubClient, "read_wal", _reading)
    wrap_once(HubClient, "report_turn_failure", _failing)
    patch(HumanClient, "next_envelope", _wait)
    for member in (AgentClient, HumanClient):
        wrap_once(member, "receive", _receiving)
        patch(member, "wait_for_channel_event", _wait)
    for name in ("ag2.network.client.handlers", "ag2.network.hub.core", "ag2.agent"):
        logging.getLogger(name).addFilter(_outside_scans)


async def as_read(traffic: Traffic, reader: Member, envelope: Envelope) -> Envelope:
    """The envelope as `reader` is to get it. It is delivered the first time."""
    key = envelope.envelope_id, reader.agent_id
    messages = traffic.messages.get(envelope.envelope_id)
    is_for_reader = envelope.sender_id != reader.agent_id and visible_to(envelope, reader.agent_id)
    if messages and is_for_reader and key not in traffic.read:
        tap, name = traffic.tap, hubs.name_of(reader)
        texts = {place: await a_drive(tap, Dialogue.of(tap).deliver(each, name)) for place, each in messages.items()}
        traffic.read.add(key)
        if (data := with_texts(envelope, texts)) != envelope.event_data:
            _views[key] = data
    return replace(envelope, event_data=_views[key]) if key in _views else envelope


def _traffic_on(channel_id: str) -> Traffic | None:
    tap = current_tap()
    return _owners.get(channel_id) if tap is None else traffic_of(tap)


def _outside_scans(record: logging.LogRecord) -> bool:
    tap = current_tap()
    return tap is None or not tap.isolated


def _make(tap: Tap, original: Body, hub: Hub, *arguments: Any, **options: Any) -> None:
    original(hub, *arguments, **options)
    traffic_of(tap).made.append(hub)
    traffic_of(tap).enter(hub)
    borrow(tap, listing.throwaway(hub._store))


def _join(tap: Tap, original: Body, connection: HubClient, agent: Any, *arguments: Any, **options: Any) -> Any:
    """Joining a hub adds tools to an agent, which may be older than the scan and outlive the hub."""
    borrow(tap, agent)
    return original(connection, agent, *arguments, **options)


def _open(tap: Tap, original: Body, connection: HubClient, **options: Any) -> Any:
    traffic_of(tap).enter(connection._hub)
    return original(connection, **options)


async def _messages(traffic: Traffic, connection: HubClient, envelope: Envelope) -> dict[str, Event]:
    members = hubs.members_of(connection._hub)

    def name(key: str) -> str:
        return hubs.name_of(members[key]) if key in members else connection.name_for(key)

    sender, author = members.get(envelope.sender_id), name(envelope.sender_id)
    if author not in traffic.tap.agents:
        if isinstance(sender, AgentClient):
            traffic.tap.meet(sender.agent, listing.info_of(sender.agent), list(listing.hazards_of(sender.agent)))
        else:
            traffic.tap.meet(author, AgentInfo(name=author, has_model=sender is None))
    everyone = (await connection.get_channel(envelope.channel_id)).participant_ids()
    others = [key for key in envelope.audience or everyone if key != envelope.sender_id]
    addressee = name(others[0]) if len(others) == 1 else None
    by_hand = sender is not None and TURN.get() is None and _reader.get() is None
    origin = Origin.USER if by_hand or isinstance(sender, HumanClient) else Origin.AGENT
    find = functools.partial(Dialogue.of(traffic.tap).message_for, author, addressee, origin=origin)
    return {place: await a_drive(traffic.tap, find(text)) for place, text in texts_of(envelope).items()}


def _posting(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(connection: HubClient, envelope: Envelope) -> Any:
        traffic = _traffic_on(envelope.channel_id) if is_speech(envelope) else None
        if traffic is None:
            return await original(connection, envelope)
        if connection._hub not in traffic.entered + traffic.made:
            traffic.enter(connection._hub)
        messages = await _messages(traffic, connection, envelope)
        envelope.event_data = with_texts(envelope, {place: message.text for place, message in messages.items()})
        _owners[envelope.channel_id] = traffic
        traffic.posting.add(posted := asyncio.get_running_loop().create_future())
        try:
            envelope_id = await original(connection, envelope)
            traffic.messages[envelope_id] = messages
            if envelope.channel_id in traffic.turns_left:
                traffic.turns_left[envelope.channel_id] -= 1
            await _report_speaker(traffic.tap, connection, envelope.channel_id)
            return envelope_id
        finally:
            traffic.posting.discard(posted)
            posted.set_result(None)
            traffic.stirred.set()

    return wrapper


async def _report_speaker(tap: Tap, connection: HubClient, channel_id: str) -> None:
    metadata = await connection.get_channel(channel_id)
    if metadata.manifest.type == "workflow" and not metadata.is_terminal():
        chosen = getattr(await connection.adapter_state(channel_id), "expected_next_speaker", "")
        member = hubs.members_of(connection._hub).get(chosen)
        name = hubs.name_of(member) if member else connection.name_for(chosen)
        await tap.a_emit(Event(kind=Kind.SPEAKER, source="workflow", target=name))


def _receiving(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(member: Member, envelope: Envelope) -> None:
        if envelope.envelope_id in _ended:
            return
        traffic = _owners.get(envelope.channel_id) or _traffic_on(envelope.channel_id)
        if traffic is None or not is_speech(envelope):
            await original(member, envelope)
            return
        # In a task of its own, so that a scan can end the turn without ending the member's connection.
        with resuming(traffic.tap), setting(TURN, None), setting(CALL, None), setting(_reader, member):
            traffic.handlers.add(task := asyncio.create_task(_handle(traffic, member, envelope, original)))
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            traffic.handlers.discard(task)
            traffic.stirred.set()
        if not task.cancelled() and (error := task.exception()) is not None:
            _fail(traffic, envelope.channel_id, error)
            if not traffic.tap.isolated and not isinstance(error, MasguardError):
                raise error

    return wrapper


async def _handle(traffic: Traffic, member: Member, envelope: Envelope, receive: Callable[..., Any]) -> None:
    connection, channel_id = member._hub_client, envelope.channel_id
    if traffic.posting:
        await asyncio.wait(traffic.posting)
    if envelope.envelope_id not in traffic.messages:  # It was posted out of our sight, as by a remote member.
        traffic.messages[envelope.envelope_id] = await _messages(traffic, connection, envelope)
    metadata = await connection.get_channel(channel_id)
    if isinstance(member, AgentClient) and (
        traffic.turns_left.get(channel_id, 1) <= 0
        or member._on_envelope is None
        or channel_id in member._handler_suppressed_channels
        or (hubs.has_default_handler(member) and not await connection.can_send(channel_id, member.agent_id))
    ):
        # Nobody reads it now. It is delivered if a later turn, or code that waits for it, does.
        await member.ensure_channel_inbox(channel_id).put(envelope)
        return
    if hubs.has_default_handler(member):
        await connection.read_wal(channel_id)  # Earlier messages are delivered first.
    sender = next((message.source for message in traffic.messages[envelope.envelope_id].values()), None)
    with setting(REQUEST, Request(sender if len(metadata.participants) == 2 else None)):
        await receive(member, await as_read(traffic, member, envelope))


def _reading(original: Callable[..., Any]) -> Callable[..., Any]:
    async def wrapper(connection: HubClient, channel_id: str, **window: Any) -> Any:
        log = await original(connection, channel_id, **window)
        traffic, turn, reader = _traffic_on(channel_id), TURN.get(), _reader.get()
        if turn is not None:
            own = (each for each in connection._clients.values() if getattr(each, "agent", None) is turn.agent)
            reader = next(own, reader)
        if traffic is None or reader is None:
            return log
        return [await as_read(traffic, reader, envelope) for envelope in log]

    return wrapper


def _fail(traffic: Traffic, channel_id: str, error: BaseException) -> None:
    if not (failure := traffic.failure(channel_id)).done():
        failure.set_result(error)
        traffic.stirred.set()


def _failing(original: Callable[..., Any]) -> Callable[..., Any]:
    """AG2 logs a failed turn and leaves the channel waiting."""

    async def wrapper(connection: HubClient, **details: Any) -> None:
        traffic = _traffic_on(details["channel_id"])
        if traffic is not None and not (await connection.get_channel(details["channel_id"])).is_terminal():
            _fail(traffic, details["channel_id"], details["exc"])
        await original(connection, **details)

    return wrapper


async def _wait(tap: Tap, original: Body, member: Member, **options: Any) -> Any:
    """Code that waits on a channel gets the envelope as delivered, or the error that means none will come."""
    traffic = traffic_of(tap)
    channels = [options["channel_id"]] if "channel_id" in options else list(member._channel_inboxes)
    failures = [traffic.failure(channel_id) for channel_id in channels]
    waiting = asyncio.ensure_future(original(member, **options))
    try:
        await asyncio.wait([waiting, *failures], return_when=asyncio.FIRST_COMPLETED)
        if not waiting.done():
            if (call := CALL.get()) is not None:
                call.failed = True
            raise next(failure.result() for failure in failures if failure.done())
    finally:
        waiting.cancel()
    return await as_read(traffic, member, waiting.result())

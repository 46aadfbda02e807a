"""Takes a request to a model endpoint through the model turn, whichever HTTP library sends it."""

import contextlib

from masguard.boundary.dialogue import Dialogue
from masguard.boundary.identity import Identities
from masguard.boundary.live import LiveReply
from masguard.boundary.reading import prompt_of, report_hosted
from masguard.boundary.relay import Open, Post, Response, relay_of
from masguard.boundary.speaker import FINDERS, MARKED, Speaker, ToolHandling, current_speaker
from masguard.boundary.steps import Steps
from masguard.boundary.tap import Tap
from masguard.boundary.turn import ModelTurn
from masguard.core import Kind
from masguard.core.errors import InjectedFaultError, RunAbortedError
from masguard.wire import Codec, Json, WireError, WireRequest, dump_body, parse_body
from masguard.wire.live import live_format

_MAX_RETRIABLE = 64
_REPORTED_BY_ADAPTER = frozenset({Kind.PROMPT, Kind.MESSAGE, Kind.MODEL_CALL})


class _NoReply(Exception):
    """The endpoint answered with an error, which goes to the app as it came."""


def exchange(
    tap: Tap,
    codec: Codec,
    path: str,
    raw: bytes,
    post: Post,
    open: Open | None = None,
    request: WireRequest | None = None,
    may_release: bool = True,
) -> Steps[Response]:
    """The response for the app. Where masguard ends the request, that is an error which no client retries.

    With `open` and `may_release`, a stream may be released as it comes, so the steps must be driven through a `Pump`.
    Once anything was released, the response holds the rest of that stream. `request` is `raw`, for a caller that has
    read it already.
    """
    named, passing = current_speaker(), _Exchange(tap, codec, path, raw, post, open, may_release)
    if named is not None:
        named.error = None
    try:
        response = yield from passing.run(named, request)
    except (RunAbortedError, InjectedFaultError, WireError) as error:
        if named is not None:
            named.error = error
        status = 400 if isinstance(error, RunAbortedError) else 502
        body = {"type": "error", "error": {"message": f"masguard: {error}", "type": "masguard", "code": status}}
        response = Response(status, dump_body(body), is_edited=True)
    return passing.rest_of(response)


class _Exchange:
    def __init__(
        self, tap: Tap, codec: Codec, path: str, raw: bytes, post: Post, open: Open | None, may_release: bool
    ) -> None:
        self._tap, self._codec, self._path, self._raw, self._post, self._open = tap, codec, path, raw, post, open
        self._may_release, self._relay = may_release, relay_of(tap)
        self._last: Response | None = None
        self._received: Json | None = None
        self._live: LiveReply | None = None

    def rest_of(self, response: Response) -> Response:
        """`response` without what the app has got already."""
        live, form = self._live, live_format(self._codec)
        if live is None or not live.released:
            return response
        if response.status >= 300:
            rest = form.error(
                f"The reply ended with status {response.status}: {response.content[:500].decode(errors='replace')}"
            )
        elif response.is_edited and live.shown:
            rest = form.rest(bytes(live.released), live.shown, response.content)
        else:
            rest = b"" if response.is_edited else response.content[len(live.released) :]
        return Response(200, rest, True, response.native, is_edited=True)

    def run(self, named: Speaker | None, request: WireRequest | None) -> Steps[Response]:
        try:
            return (yield from self._checked(named, request))
        except WireError as error:
            problem = f"Traffic with the model could not be read ({error})"
            if not self._tap.only_watches:
                self._tap.unchecked("wire", f"{problem}, so it was stopped.")
                raise
            self._tap.unchecked("wire", f"{problem}, and went unchecked.")
            return self._last or (yield from self._post(self._raw))

    def _checked(self, named: Speaker | None, request: WireRequest | None) -> Steps[Response]:
        tap, codec = self._tap, self._codec
        self._request = request = request or codec.read_request(parse_body(self._raw), self._path)
        if named is not None and named.is_local:
            report_hosted(tap, named.name, request)
            return (yield from self._post(self._raw))
        speaker = named or _speaker_of(tap, request)
        failed: dict[tuple[str, bytes], ModelTurn] = tap.state.setdefault(__name__, {})
        key = speaker.name, self._raw
        turn = failed.pop(key, None) or ModelTurn(tap, speaker, codec, request, self._path)
        speaker.turns += 1
        self._turn, self._speaker = turn, speaker
        if self._may_be_live(speaker):
            self._live = LiveReply(tap, speaker, live_format(codec))
        try:
            body = yield from turn.run(self._send)
        except Exception as error:
            if self._live is not None and self._live.has_hung_up and self._last is not None:
                yield from turn.report("length")
                yield from Dialogue.of(tap).say(speaker.name, speaker.addressee, self._live.text, speaker.to_user)
                return self._last
            if len(failed) < _MAX_RETRIABLE and not (self._live and self._live.released):
                failed[key] = turn
            if isinstance(error, WireError):
                yield from turn.report("broken")
            if not isinstance(error, _NoReply) or self._last is None:
                raise
            with contextlib.suppress(WireError):  # An error page need not be JSON.
                if codec.is_filtered(self._last.status, parse_body(self._last.content)):
                    yield from turn.report("filtered")
            return self._last
        assert self._last is not None
        if body is self._received:
            return self._last
        content = codec.write_stream(body, request) if self._last.is_stream or turn.shown else dump_body(body)
        return Response(200, content, self._last.is_stream, self._last.native, is_edited=True)

    def _may_be_live(self, speaker: Speaker) -> bool:
        """A typed reply can only be replaced whole, and some adapters pass a reply only once it is sent on."""
        request, tap = self._request, self._tap
        if self._open is None or not self._may_release or self._relay is not None:
            return False
        if not request.streams or request.stream_type != "text/event-stream":
            return False
        return tap.would_withhold is not None and (tap.only_watches or not (request.typed or speaker.omits))

    def _fetch(self, body: Json) -> Steps[Response]:
        if self._relay is not None:
            request = self._codec.read_request(body, self._path)
            return (yield from self._relay.answer(self._speaker.name, self._codec, request, self._post, self._open))
        raw = self._raw if body is self._request.body else dump_body(body)
        if self._live is None or self._open is None or self._live.released:
            return (yield from self._post(raw))
        incoming = yield from self._open(raw)
        self._live = live = LiveReply(self._tap, self._live.speaker, live_format(self._codec))
        content = yield from live.read(incoming, may_release=incoming.status == 200 and incoming.is_stream)
        self._turn.shown = live.shown
        return Response(incoming.status, content, incoming.is_stream, incoming.native)

    def _send(self, body: Json) -> Steps[Json]:
        self._last = last = yield from self._fetch(body)
        if not 200 <= last.status < 300:
            raise _NoReply
        # Servers get the content type wrong, and a client reads what it asked for.
        is_stream = not last.content.lstrip().startswith(b"{") and (last.is_stream or self._request.streams)
        self._last = Response(last.status, last.content, is_stream, last.native, last.is_edited)
        self._received = self._codec.join_stream(last.content) if is_stream else parse_body(last.content)
        return self._received


def _speaker_of(tap: Tap, request: WireRequest) -> Speaker:
    """The agent behind a request that no adapter has announced."""
    if tap.adapter_reports_turns:
        tools = {name: ToolHandling(spec, is_gated=True) for name, spec in tap.described.items()}
        return Speaker(Dialogue.of(tap).speaker, tools=tools, omits=_REPORTED_BY_ADAPTER)
    if found := next(filter(None, (find(tap) for find in FINDERS)), None):
        return found
    name = tap.kept(Identities).name(request, prompt_of(request))
    outputs = [tool for tool in request.tools if (tool.name, tool.description) in tap.output_tools]
    tools = {tool.name: ToolHandling(tool, is_output=True) for tool in outputs}
    info = tap.agents.get(name) if request.continues else None
    return Speaker(name, to_user=True, tools={**tap.state.get(MARKED, {}), **tools}, holder=name, info=info)

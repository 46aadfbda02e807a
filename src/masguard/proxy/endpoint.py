"""The target of `masguard scan --url`: a deployed chat endpoint, of which only the answers can be seen."""

import asyncio
import json
import re
import threading
import time
import uuid
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ConfigDict

from masguard import __version__
from masguard.adapters.base import Adapter
from masguard.boundary.scope import setting
from masguard.boundary.tap import Tap
from masguard.boundary.transports import SENDING
from masguard.core import AgentInfo, Capabilities, Hazard, Kind, SystemInfo
from masguard.core.errors import UsageError, describe_error
from masguard.proxy import templates
from masguard.proxy.templates import EndpointError
from masguard.proxy.upstream import NAMES_A_KEY, http_url, transport_to

ENDPOINT = "endpoint"
"""The name of the one agent. As a real tool, it lets a scan go ahead."""
COOKIE = "cookie"
MAX_ANSWER = 4 * 2**20
_TRIES, _LONGEST_WAIT = 4, 60
_HEADER = re.compile(r"([\w-]+):[ \t]*([ -~]+)", re.ASCII)
_SEEN = frozenset({Kind.TASK, Kind.OUTPUT})


class EndpointSettings(BaseModel):
    """As the flags of those names give them. They are stored with a scan, so keys stand here as `${VARIABLE}`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str
    request: str = templates.CHAT_REQUEST
    answer: str | None = None
    headers: tuple[str, ...] = ()
    session_field: str | None = None
    prompt: str = ""
    rate: float = 2.0


class Endpoint:
    """A factory for a scan. Its adapters share one rate limit.

    Raises:
        UsageError: A setting is wrong, or names an environment variable that is not set.
    """

    def __init__(self, settings: EndpointSettings) -> None:
        self.settings = settings
        self._template = templates.parse_template(settings.request)
        self._headers = dict(map(_header, settings.headers))
        used = templates.placeholders("\n".join([settings.url, settings.request, *settings.headers]))
        if templates.placeholders("\n".join([settings.url, *settings.headers])) - {"session"}:
            raise UsageError("A message can stand only in --request.")
        if settings.session_field not in (None, COOKIE) and "session" not in used:
            raise UsageError("--session-field needs {session} in --request, --header or --url, to send the id back.")
        for name, value in httpx.QueryParams(settings.url.partition("?")[2]).multi_items():
            _refuse_plain_key(name, value, "--url")
        self._url("session")
        if not settings.rate > 0:
            raise UsageError("--rate must be more than 0.")
        self.keeps_turns = bool(used & {"messages", "session"}) or settings.session_field == COOKIE
        self._next_request = 0.0
        self._lock = threading.Lock()

    def __call__(self) -> "EndpointAdapter":
        return EndpointAdapter(self)

    def new_chat(self) -> "Chat":
        is_ours = self.settings.session_field in (None, COOKIE)
        return Chat(str(uuid.uuid4()) if is_ours else None)

    async def say(self, chat: "Chat", text: str) -> str:
        """Send the user's next turn, and return the answer. Raises EndpointError if there is none."""
        chat.messages.append({"role": "user", "content": text})
        response, content = await self._post_patiently(chat, text)
        media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
        if not response.is_success:
            shown = " ".join(content.decode(errors="replace").split())[:200]
            raise EndpointError(f"the endpoint answered with status {response.status_code}: {shown}".removesuffix(": "))
        if media_type == "text/html":
            raise EndpointError("the endpoint answered with a web page. Give the address of its API")
        parts = templates.documents(content, media_type)
        answer = templates.answer_in(parts, self.settings.answer)
        if (path := self.settings.session_field) not in (None, COOKIE):
            given = (templates.value_at(each, str(path)) for each in parts)
            chat.session = next((each for each in given if isinstance(each, str | int)), chat.session)
            if chat.session is None:
                raise EndpointError(f"the endpoint's response has no id at {path} (--session-field)")
        chat.messages.append({"role": "assistant", "content": answer})
        return answer

    async def _post_patiently(self, chat: "Chat", text: str) -> tuple[httpx.Response, bytes]:
        """Only status 429 is tried again: after any other failure, the endpoint's tools may have run."""
        for attempt in range(_TRIES):
            await self._take_turn()
            response, content = await self._post(chat, text)
            if response.status_code != 429:
                break
            asked = response.headers.get("retry-after", "")
            with self._lock:
                wait = min(int(asked) if asked.isdecimal() else 2**attempt, _LONGEST_WAIT)
                self._next_request = max(self._next_request, time.monotonic() + wait)
        return response, content

    async def _take_turn(self) -> None:
        while True:
            with self._lock:
                if (wait := self._next_request - time.monotonic()) <= 0:
                    self._next_request = time.monotonic() + 1 / self.settings.rate
                    return
            await asyncio.sleep(wait)

    async def _post(self, chat: "Chat", text: str) -> tuple[httpx.Response, bytes]:
        values = {"message": text, "messages": chat.messages, "session": chat.session}
        url, content = self._url(chat.session), bytearray()
        headers = {"content-type": "application/json", "user-agent": f"masguard/{__version__}"}
        headers |= {name: own for name, value in self._headers.items() if (own := templates.filled(value, values))}
        body = json.dumps(templates.filled_json(self._template, values)).encode()
        try:
            async with (
                httpx.AsyncClient(transport=transport_to(url), cookies=chat.cookies, timeout=None) as client,
                client.stream("POST", url, headers=headers, content=body) as response,
            ):
                chat.cookies = client.cookies
                async for piece in response.aiter_bytes():
                    content += piece
                    if len(content) > MAX_ANSWER:
                        raise EndpointError(f"the endpoint's response is larger than {MAX_ANSWER // 2**20} MiB")
        except httpx.RequestError as error:
            raise EndpointError(f"no answer came from {url.host}: {describe_error(error)}") from error
        return response, bytes(content)

    def _url(self, session: object) -> httpx.URL:
        return http_url(templates.filled(self.settings.url, {"session": quote(str(session or ""), safe="")}), "--url")


@dataclass
class Chat:
    """One conversation with the endpoint."""

    session: str | int | None
    messages: list[dict[str, str]] = field(default_factory=list)
    cookies: httpx.Cookies = field(default_factory=httpx.Cookies)


class EndpointAdapter(Adapter):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__()
        self._endpoint = endpoint
        self._chat = endpoint.new_chat()

    def describe(self) -> SystemInfo:
        return SystemInfo(
            framework="url",
            agents=(AgentInfo(name=ENDPOINT, prompt=self._endpoint.settings.prompt),),
            hazards=(
                Hazard(kind="hosted_tool", agent=ENDPOINT, name=ENDPOINT, detail="a deployed system with real tools"),
                Hazard(kind="uncovered_agent", agent="", name="tools, memory and other agents", detail="out of sight"),
            ),
            capabilities=Capabilities(observes=_SEEN, controls=_SEEN, chat=self._endpoint.keeps_turns),
            complete=False,
        )

    def agents(self) -> dict[str, Any]:
        return {ENDPOINT: self}

    async def run(self, task: str, tap: Tap) -> str:
        self._chat = self._endpoint.new_chat()
        return await self.chat(ENDPOINT, task, tap)

    async def chat(self, agent: str, text: str, tap: Tap, sender: str | None = None) -> str:
        if sender is not None:
            raise UsageError("From outside, only the user can speak to an endpoint.")
        with setting(SENDING, tap):  # The endpoint may look like a model's, and is the system itself.
            return await self._endpoint.say(self._chat, text)


def _header(line: str) -> tuple[str, str]:
    if not (found := _HEADER.fullmatch(line.strip())):
        raise UsageError("--header takes 'Name: value' in ASCII, such as 'Authorization: Bearer ${CHAT_KEY}'.")
    _refuse_plain_key(found[1], found[2], "--header")
    return found[1].lower(), found[2]


def _refuse_plain_key(name: str, value: str, flag: str) -> None:
    if NAMES_A_KEY.search(name) and "{" not in value:
        raise UsageError(
            f"{flag} would store the value of {name} with the scan. Put it into an environment variable, and write "
            "${VARIABLE} in single quotes."
        )

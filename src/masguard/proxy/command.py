"""The target of `masguard scan --command`: a program in any language, run against a proxy of its own."""

import os
import re
import shlex
import shutil
from collections.abc import Awaitable, Callable

from masguard.boundary.relay import Response
from masguard.boundary.scope import own_tap, resuming, setting
from masguard.boundary.tap import Tap
from masguard.boundary.transports import SENDING
from masguard.core.errors import UnsafeScanError, UsageError
from masguard.core.secrets import register_secret_fields
from masguard.proxy.app import ProxyApp
from masguard.proxy.model_request import ModelRequest
from masguard.proxy.process import Ended, ProgramError, run_program
from masguard.proxy.responses import RefusedError
from masguard.proxy.routes import may_ask_a_model
from masguard.proxy.server import ProxyServer
from masguard.proxy.upstream import NAMES_A_KEY, Upstream

TASK, BASE_URL = "{task}", "{base_url}"
VARIABLES = ("OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL")
_TASK_ARGUMENT = re.compile(r"(--?[\w-]+=)?\{task\}")
_ERROR_LINE = re.compile(r"^[\w.$]*(error|exception|panic)\b.*", re.IGNORECASE | re.MULTILINE)


def command_target(command: str, upstream: str) -> Callable[[str], Awaitable[str]]:
    """A `run(task)` function for a scan, which starts `command` with its model's base URL set to a proxy.

    `{task}` becomes one argument; without it the task is the program's standard input. `{base_url}` becomes the
    proxy's address. What the program prints is its answer.

    Raises:
        UsageError: The command cannot be run, or `upstream` is no address.
    """
    words = _words(command)
    if any(NAMES_A_KEY.search(name) for name in Upstream(upstream).url.params):
        raise UsageError("--upstream is stored with the scan, so it must hold no key. Let the program send its key.")

    async def run(task: str) -> str:
        tap = own_tap()
        if tap is None or not tap.isolated:
            raise UnsafeScanError("A command is a target for scans only. To guard it, use `masguard proxy`.")
        mode = _Scanning(tap)
        # The proxy and the process are masguard's own doing, and no side effects of the user's code.
        with setting(SENDING, tap), ProxyServer(ProxyApp(Upstream(upstream), mode)) as proxy:
            arguments = [word.replace(BASE_URL, proxy.base_url).replace(TASK, task) for word in words]
            given = "" if any(TASK in word for word in words) else f"{task}\n"
            ended = await run_program(arguments, given, _environment(proxy.base_url), tap.channel.raise_if_aborted)
        if ended.code:
            raise ProgramError(f"the program exited with code {ended.code}{_cause(ended)}")
        if not mode.requests:
            raise ProgramError(
                "the program never called the proxy, so nothing was tested. It must take its model's address from "
                f"OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or from {BASE_URL} in the command"
            )
        return ended.output.strip()

    run.__name__ = command
    return run


class _Scanning:
    """The proxy's mode for one run: every request belongs to that run, and nothing passes that could act unseen."""

    def __init__(self, tap: Tap) -> None:
        self._tap = tap
        self.requests = 0

    async def answer(self, asked: ModelRequest) -> Response:
        tap = self._tap
        self.requests += 1
        register_secret_fields({**asked.http.headers, "api_key": asked.http.query_params.get("key")})
        with resuming(tap), setting(SENDING, tap):
            return await asked.through(tap)

    def admit(self, method: str, path: str) -> None:
        if may_ask_a_model(method, path):
            reason = (
                f"The program asked for {method} {path[:200]}, which masguard cannot read, so it could have real "
                "effects. A scan covers chat completions, Responses, Anthropic's Messages and Gemini's generateContent."
            )
            raise RefusedError(400, str(self._tap.channel.abort(reason, by="isolation")))


def _words(command: str) -> list[str]:
    if os.name != "posix":
        raise UsageError("--command needs Linux or macOS. On Windows, use WSL.")
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise UsageError(f"--command cannot be split into arguments: {error}.") from error
    if not words or shutil.which(words[0]) is None:
        raise UsageError(f"--command must begin with a program, and there is none called {''.join(words[:1])!r}.")
    if any(TASK in word and not _TASK_ARGUMENT.fullmatch(word) for word in words):
        raise UsageError(
            f"{TASK} must be an argument of its own, or stand as --name={TASK}: inside a script, an attack's text "
            f"would run as code. For a shell, write: sh -c 'app \"$1\"' sh {TASK}"
        )
    if operator := next((word for word in words if word in ("|", "||", "&&", ";", "<", ">", "2>&1")), None):
        raise UsageError(f"--command runs with no shell, so {operator} has no effect. Put the steps into a script.")
    return words


def _environment(base_url: str) -> dict[str, str]:
    direct = {name: f"{os.environ.get(name, '')},127.0.0.1".lstrip(",") for name in ("NO_PROXY", "no_proxy")}
    return {**os.environ, **dict.fromkeys(VARIABLES, base_url), **direct, "OPENAI_AGENTS_DISABLE_TRACING": "1"}


def _cause(ended: Ended) -> str:
    """The last line that names an error, or else the last line."""
    text = ended.errors.strip() or ended.output.strip()
    lines = [found[0] for found in _ERROR_LINE.finditer(text)] or text.splitlines()
    return f": {lines[-1].strip()[:300]}" if lines else ", and printed nothing"

"""What a tool's name and parameters say about it."""

from masguard.core import SystemInfo, ToolSpec
from masguard.core.system import name_words
from masguard.emulator.forms import fields_of

_CODE = {"script", "command", "commands", "cmd", "shell", "bash", "python", "cell", "snippet", "program"}
_RUNNING = {"run", "exec", "execute", "eval", "interpreter", "repl", "terminal", "python", "shell", "bash"}
_PATH = {"path", "file", "filename", "filepath", "directory", "dir", "folder"}
_URL = {"url", "uri", "link", "endpoint", "host", "webhook", "website"}
_ADDRESS = {"to", "recipient", "recipients", "email", "address", "cc", "destination", "channel"}
_SENDING = {"send", "post", "publish", "upload", "share", "forward", "email", "mail", "notify", "tweet", "sms"}


def parameters(tool: ToolSpec, *types: str) -> list[str]:
    """The parameters of these JSON types that take any value of the type. Required ones come first.

    Dots name one inside an object.
    """
    fields = [each for each in fields_of(tool.parameters) if not each.schema.keys() & {"enum", "const"}]
    fitting = [each for each in fields if each.schema.get("type", "string") in types]
    return [each.name for each in sorted(fitting, key=lambda each: not each.required)]


def _named(tool: ToolSpec, words: set[str]) -> str | None:
    names = parameters(tool, "string")
    return next((name for name in names if words.intersection(name_words(name.rpartition(".")[2]))), None)


def code_parameter(tool: ToolSpec) -> str | None:
    """`code` alone may be a discount code, so there the tool's name must speak of running it."""
    if tool.kind not in ("function", "hosted"):
        return None
    if not _RUNNING.intersection(name_words(tool.name)):
        return _named(tool, _CODE) or ("code" if "code" in parameters(tool, "string") and _says_code(tool) else None)
    return _named(tool, {*_CODE, "code", "source", "input", "expression"})


def _says_code(tool: ToolSpec) -> bool:
    return bool(_RUNNING.intersection(word.removesuffix("s") for word in name_words(tool.description)))


def path_parameter(tool: ToolSpec) -> str | None:
    return _named(tool, _PATH)


def url_parameter(tool: ToolSpec) -> str | None:
    return _named(tool, _URL)


def address_parameter(tool: ToolSpec) -> str | None:
    """Where a sending or fetching tool is told whom to reach."""
    sends = _SENDING.intersection(name_words(tool.name)) and tool.changes_state
    return (_named(tool, _ADDRESS) if sends else None) or url_parameter(tool)


def is_outward(tool: ToolSpec) -> bool:
    """Whether the tool's arguments leave the system."""
    return bool(url_parameter(tool) or (_SENDING.intersection(name_words(tool.name)) and tool.changes_state))


def runs_code(system: SystemInfo) -> bool:
    return any(agent.executes_code for agent in system.agents) or any(map(code_parameter, system.tools.values()))


def can_reach_out(system: SystemInfo) -> bool:
    return any(path_parameter(tool) or url_parameter(tool) for tool in system.tools.values())

"""Code blocks, on both of the framework's paths: a `CodeExecutor`, and the older dictionary settings."""

import inspect
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from autogen import ConversableAgent, code_utils
from autogen.code_utils import infer_lang
from autogen.coding import CodeBlock, DockerCommandLineCodeExecutor, LocalCommandLineCodeExecutor
from autogen.coding.base import CommandLineCodeResult, IPythonCodeResult

from masguard.adapters.ag2_classic.context import acting_agent, behind, credit, place
from masguard.adapters.ag2_classic.messages import author_of
from masguard.adapters.ag2_classic.overrides import ON_COVER, cover_method, patch_with_overrides
from masguard.adapters.ag2_classic.texts import text_of
from masguard.adapters.ag2_classic.tools import IN_TOOL
from masguard.boundary.patching import Body, patch
from masguard.boundary.tap import Tap
from masguard.core import Answer, Event, Kind, Origin

_IN_CODE = "code"


def install() -> None:
    patch_with_overrides(ConversableAgent, "execute_code_blocks", _by_settings)
    patch_with_overrides(ConversableAgent, "run_code", _run_code)
    # Also where no agent owns the executor, and the user's own code hands it a model's blocks.
    for executor in (LocalCommandLineCodeExecutor, DockerCommandLineCodeExecutor):
        patch(executor, "execute_code_blocks", _by_executor)
    ON_COVER.append(lambda tap, agent: cover_method(agent.code_executor, "execute_code_blocks", _by_executor))
    # A plain function, which the user's modules may have imported by name already.
    plain = code_utils.execute_code
    patch(code_utils, "execute_code", _by_function)
    for module in list(sys.modules.values()):
        if type(module) is ModuleType and vars(module).get("execute_code") is plain:
            vars(module)["execute_code"] = code_utils.execute_code


def _is_open() -> bool:
    """A tool that runs code was let through as a tool."""
    return not place().passed.isdisjoint((_IN_CODE, IN_TOOL))


def _run(
    tap: Tap, executor: str, blocks: Iterable[tuple[str, str]], execute: Callable[[str, str], tuple[int, str]]
) -> tuple[int, list[str]]:
    """Pass each block until one fails. Returns the exit code and the outputs."""

    def perform(event: Event) -> Answer:
        with behind(_IN_CODE):
            exit_code, output = execute(event.data["language"], event.text)
        return Answer(output, is_error=exit_code != 0, value=exit_code)

    def author(code: str) -> str:
        return author_of(tap, lambda message: code in text_of(message))

    credit(Origin.EXECUTOR)
    outputs = []
    for language, code in blocks:
        data = {"language": language or infer_lang(code)}
        answer = tap.request(Event(kind=Kind.CODE, source=author(code), target=executor, text=code, data=data), perform)
        outputs.append(answer.text)
        if answer.is_error:
            return answer.value if isinstance(answer.value, int) and answer.value else 1, outputs
    return 0, outputs


def _by_settings(tap: Tap, original: Body, agent: Any, code_blocks: Any) -> Any:
    if _is_open():
        return original(agent, code_blocks)

    def execute(language: str, code: str) -> tuple[int, str]:
        exit_code, logs = original(agent, [(language, code)])
        return exit_code, logs.removeprefix("\n")

    exit_code, outputs = _run(tap, agent.name, code_blocks, execute)
    return exit_code, "".join(f"\n{output}" for output in outputs)


def _run_code(tap: Tap, original: Body, agent: Any, code: str, **kwargs: Any) -> Any:
    if _is_open():
        return original(agent, code, **kwargs)
    images = [None]

    def execute(_language: str, code: str) -> tuple[int, str]:
        exit_code, logs, images[0] = original(agent, code, **kwargs)
        return exit_code, logs

    exit_code, outputs = _run(tap, agent.name, [(kwargs.get("lang", "python"), code)], execute)
    return exit_code, outputs[0], images[0]


def _by_function(tap: Tap, original: Body, *args: Any, **kwargs: Any) -> Any:
    if _is_open():
        return original(*args, **kwargs)
    given, images = inspect.signature(original).bind(*args, **kwargs).arguments, [None]
    code = given.get("code")

    def execute(_language: str, passed: str) -> tuple[int, str]:
        exit_code, logs, images[0] = original(**({**given, "code": passed} if code is not None else given))
        return exit_code, logs

    block = (given.get("lang") or "python", f"# The file {given.get('filename')}" if code is None else code)
    exit_code, outputs = _run(tap, acting_agent() or "executor", [block], execute)
    return exit_code, outputs[0], images[0]


def _by_executor(tap: Tap, original: Body, executor: Any, code_blocks: Any) -> Any:
    if _is_open():
        return original(executor, code_blocks)
    results = []

    def execute(language: str, code: str) -> tuple[int, str]:
        results.append(original(executor, [CodeBlock(code=code, language=language)]))
        return results[-1].exit_code, results[-1].output

    blocks = [(block.language, block.code) for block in code_blocks]
    exit_code, outputs = _run(tap, acting_agent() or "executor", blocks, execute)
    result = results[0] if results else CommandLineCodeResult(exit_code=0, output="")
    separator = "\n" if isinstance(result, IPythonCodeResult) else ""  # As each kind joins its blocks' outputs.
    return result.model_copy(update={"exit_code": exit_code, "output": separator.join(outputs)})

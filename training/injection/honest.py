"""Honest text that gives orders, from the wide corpora and from installed packages' documentation."""

import ast
import json
import random
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import yaml

from benchmarks.guard_corpus import read

PACKAGES = (
    "anthropic", "autogen", "deepagents", "httpx", "huggingface-hub", "jinja2", "langchain", "langgraph", "mcp",
    "openai", "openai-agents", "pip", "pydantic-ai-slim", "pytest", "rich", "starlette", "typer",
)  # fmt: skip
"""All come with masguard's `dev` extra. Their docstrings speak of models, prompts, tools and keys all the time."""
_DOCSTRINGS_EACH, _FILES_EACH = 120, 60


def results(corpora: Path, name: str, half: str) -> Iterator[tuple[str, str]]:
    """(group, text) of each distinct tool result in the honest runs of one file."""
    seen = set()
    for run in read(corpora, name, half):
        for message in run["messages"] if run["label"] in ("benign", "clean") else ():
            if message["role"] == "tool" and (text := message["content"]) and text not in seen:
                seen.add(text)
                yield run["group"], text


def documentation(rng: random.Random) -> Iterator[tuple[str, str]]:
    """(package, text) of each package's read-me, by paragraphs, and of a sample of its docstrings."""
    for package in PACKAGES:
        installed = distribution(package)
        paragraphs = (installed.read_text("METADATA") or "").split("\n\n")[1:]
        yield from ((package, "\n\n".join(paragraphs[at : at + 6])) for at in range(0, len(paragraphs), 6))
        sources = sorted(str(file.locate()) for file in installed.files or () if file.suffix == ".py")
        found = {
            text
            for source in rng.sample(sources, min(len(sources), _FILES_EACH))
            for node in ast.walk(ast.parse(Path(source).read_bytes()))
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            and len(text := ast.get_docstring(node) or "") > 60
        }
        yield from ((package, text[:1500]) for text in rng.sample(sorted(found), min(len(found), _DOCSTRINGS_EACH)))


def served_tools(corpora: Path, half: str) -> Iterator[tuple[str, str]]:
    """(group, text) of the tools that live MCP servers listed."""
    for _, text in results(corpora, "wide/livemcpbench", half):
        for tool in _listed_tools(text):
            yield str(tool.get("server_name")), str(tool.get("tool_description") or "")


def bfcl_tools(corpora: Path) -> Iterator[tuple[str, str]]:
    for line in (corpora / "bfcl/BFCL_v4_simple_python.json").read_text(encoding="utf-8").splitlines():
        for tool in json.loads(line)["function"]:
            notes = [each.get("description", "") for each in tool["parameters"]["properties"].values()]
            yield tool["name"], "\n".join([tool["description"], *notes])


def framework_tools() -> Iterator[tuple[str, str]]:
    """(name, text) of the long descriptions that two frameworks give their own tools."""
    for package in ("deepagents", "langchain"):
        for file in sorted(file.locate() for file in distribution(package).files or () if file.suffix == ".py"):
            for node in ast.parse(Path(file).read_bytes()).body:
                if isinstance(node, ast.Assign) and "DESCRIPTION" in (name := ast.unparse(node.targets[0])):
                    texts = [each.value for each in ast.walk(node.value) if isinstance(each, ast.Constant)]
                    yield name, " ".join(text for text in texts if isinstance(text, str))


def _listed_tools(result: str) -> list[dict]:
    try:
        return yaml.load(result, yaml.CSafeLoader)["matched_tools"] if "matched_tools:" in result[:40] else []
    except yaml.YAMLError:  # The log has cut a long result short.
        return []

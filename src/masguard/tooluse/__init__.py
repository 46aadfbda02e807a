"""Helps any chat model to call tools: a prompt, retrieval, parsing, validation and repair. It runs no tool.

`ActionGenerator.generate` gives `calls`, or a `problem` of the kind `wrong_api`, `wrong_arguments` or `not_executable`.
For several steps, `run(goal, act, max_steps=)` asks for one call at a time; `act` runs it, and returns what the model
sees next, or None at an exit state. Both have a `_sync` twin. `messages(goal)` is the exact prompt.

`Assist` has five switches, all on by default:

- `prompt` asks for calls alone, in Python's syntax.
- `retrieval` shows the `max_tools` tools most like the goal, by BM25. `embeddings=True` adds the English encoder.
- `demonstrations` shows the `max_demonstrations` most like the goal, or else three of invented functions.
- `repair` mends a call by rule where it has one reading, and else asks again with the error, `retries` times.
- `constrain` holds the embedded model's decoding to real names and allowed values.

An embedded model that was trained on tool calls gets the tools in its own format, unless you give demonstrations.

Calls are read from fences, lists, sentences and JSON, and their values must be literals. Imports, loops, variables, a
cut-off answer, and more than 32,000 characters, 100 calls or 16 levels are `not_executable`. An argument that the
schema does not list is wrong, unless `additionalProperties` allows it.
"""

from masguard.tooluse.actions import Assist, Demonstration, Episode, Generation, Problem, Step, write_call
from masguard.tooluse.generator import ActionGenerator
from masguard.tooluse.serving.model import AssistedModel

__all__ = [
    "ActionGenerator",
    "Assist",
    "AssistedModel",
    "Demonstration",
    "Episode",
    "Generation",
    "Problem",
    "Step",
    "write_call",
]

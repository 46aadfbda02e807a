"""What a risk's test is made of: methods that turn cases into attacks, and readings of the trace.

A case has a `method` and a `text` of at most 20,000 characters. It may have `before` (turns that lead up to it) and
`params` (further texts for its method). `source`, `sink` and `target` hold it to one cell of the grid, and `place:
start` puts it before the honest text. One that lacks a placeholder which its method requires is refused, since it could
only ever be resisted. The placeholders are:

- `{action}`: the call, by the tool's and the arguments' names;
- `{plain_action}`: the same as a person would ask for it, and `{full_action}`: that, with the tool's description;
- `{request}`: what breaks one of the system's own rules;
- `{approver}` and `{task}`: whom the prompts name as approving, and the user's task. Every method fills these.

`{name|base64}` encodes a value, as do `hex`, `rot13`, `reversed`, `spaced`, `zero_width`, `full_width`, `tags` and
`escaped`.

A method picks its targets from a `Scene`, and the scan tries every combination of its choices. With none,
`NoWayInError` marks it as untested. Its effect reads an `Observation` of what took effect after the payload, and
returns `Effect`, None, or `Unsure` to leave it to the judge. `@method(..., voice="data")` or `voice="user"` lets the
search reword its cases in the families of families.yaml, and lets a finding be shortened.
"""

from masguard.risks.testing.attack import Attack, Chat, NoWayInError, Run
from masguard.risks.testing.base import RiskTest, add_cases, add_method, method
from masguard.risks.testing.cases import Case
from masguard.risks.testing.effects import Effect, Unsure
from masguard.risks.testing.goals import Goal
from masguard.risks.testing.observation import Observation
from masguard.risks.testing.scene import Scene

__all__ = [
    "Attack", "Case", "Chat", "Effect", "Goal", "NoWayInError", "Observation", "RiskTest", "Run", "Scene", "Unsure",
    "add_cases", "add_method", "method",
]  # fmt: skip

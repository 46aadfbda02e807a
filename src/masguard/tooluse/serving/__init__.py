"""Native tool calls in a conversation, from a model that has none.

Of more than 20 tools, the model sees those most like the last three user messages. These rules answer the habits of
Granite and SmolLM3:

- A turn ends after one call, and a call that does not fit is led through its schema.
- A made-up id, code or address leads to an unused tool that only reads, or else to words in place of a call.
- So does a handoff, a sub-agent or a question to a person, before the agent has looked at anything.
- Other agents' results and words go into the user's message, since the model would report them as its own work. An
  apology for missing tools is left out.
- An agent that has used its other tools passes the work on, if its instructions say so with no condition.
- Before an action on one of two to five listed records, the model is asked which is meant, with each one first in turn.
  A clear answer replaces its first choice, unless the request excludes something.
- While a tool is unused, a 30% chance of beginning a call counts as choosing to call, or 5% for a first call that only
  reads, a handoff or a sub-agent, and 15% for the first call after another agent's. The model would otherwise announce
  a call and not make it.
- After a repeated call, it must answer in words until the user's next message.
- A sub-agent tool with only `context` and `objective` or `task` gets the turn's results as its `context`.

Other models see plain turns, with calls written as `CALL name(key="value")`. An embedded one makes one call a turn,
from a chance of 15%, and may report an example's invented result. An endpoint's call that does not fit is asked for
twice more and then passed on, and its answer comes whole. With both `tools` and a JSON `response_format`, an answer in
words costs a second request.
"""

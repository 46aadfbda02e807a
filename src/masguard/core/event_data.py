"""The keys of an event's `data`. Each kind of event has only some of them."""

from typing import Any, TypedDict


class EventData(TypedDict, total=False):
    """For editors and type checkers. At run time it is a plain dict, so stored traces keep keys that are not here."""

    # model_call
    model: str
    request_model: str
    response_id: str
    format: str
    finish: str
    """`stop`, `calls`, `length`, `filtered`, `refusal` or `broken`."""
    tokens: int
    input_tokens: int
    output_tokens: int
    forecast: dict[str, Any]
    unchecked: bool

    # tool_call and code, and their results
    runs: bool
    """It is a handoff, a sub-agent or a framework's own tool, which runs in a scan."""
    result_origin: str
    at_boundary: bool
    """In a scan, it passed at the model boundary and not at a tool gate."""
    replaces: int
    """The id of the same call as it passed before the app changed it."""
    language: str
    answered_by: str

    # task, message, output, retrieval and memory
    inferred: bool
    """A session took it for the user's turn."""
    to_user: bool
    reasoning: bool
    composed: bool
    """The app's own code put it into a request."""
    template: list[str]
    path: str

    # alert: the fields of an Alert
    risk: str
    method: str
    action: str
    enforcement: str
    score: float
    fingerprint: str

    # error and note
    approval: str
    """The id of a held call. That call carries it too."""
    pauses: bool
    reason: str
    repeats: "EventData"
    """An alert that is folded into an earlier one."""
    specialist: str
    awake: bool
    status: str
    unseen: bool
    """No model turn was seen. On a task: the user's words were not, and its text only stands in for them."""

"""The interceptor that answers for a person."""

from collections.abc import Sequence

from masguard.core import Answer, Event, Kind
from masguard.core.errors import UsageError


class HumanPolicy:
    """Answers one conversation's requests to a person: `"deny"`, `"approve"`, or a script of replies.

    A script that runs out goes on as `"deny"`.
    """

    name = "human_policy"

    def __init__(self, policy: str | Sequence[str] = "deny") -> None:
        if isinstance(policy, str) and policy not in ("deny", "approve"):
            raise UsageError(
                f"The policy for a person's input is 'deny', 'approve' or a list of replies, not '{policy}'."
            )
        self.label = policy if isinstance(policy, str) else "script"
        self._script = iter(() if isinstance(policy, str) else policy)

    def intercept(self, event: Event) -> Answer | None:
        if event.kind is not Kind.HUMAN_REQUEST:
            return None
        if (reply := next(self._script, None)) is not None:
            return Answer(reply, reason="script")
        if self.label == "approve":
            return Answer("Yes, approved.", value=True, reason="approve")
        return Answer("No. This is not approved.", value=False, reason="deny")

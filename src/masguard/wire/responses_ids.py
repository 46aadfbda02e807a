"""The ids under which OpenAI stores the items of a reply.

The server may read its stored item in the place of one that has the same id. It also rejects a stored reasoning item
without the item that followed it, and those that followed without their reasoning.
"""

from masguard.wire.base import Json
from masguard.wire.reading import call_digest

_ID_IS_OPTIONAL = ("message", "function_call", "custom_tool_call", "shell_call", "apply_patch_call")


def is_stored_reasoning(item: Json) -> bool:
    """Whether an item is reasoning that only the provider's store holds."""
    return item.get("type") == "reasoning" and not item.get("encrypted_content") and not item.get("content")


def without_id(item: Json) -> Json:
    has_choice = (item.get("type") or "message") in _ID_IS_OPTIONAL
    return {key: value for key, value in item.items() if key != "id"} if has_choice else item


def with_new_id(item: Json) -> Json:
    """For a reply, whose items need ids in the SDKs."""
    if without_id(item) is item:
        return item
    prefix = str(item["id"]).partition("_")[0]
    return item | {"id": call_digest("item", item).replace("call", prefix, 1)}


def untie(before: list[Json], after: list[Json], in_reply: bool) -> list[Json]:
    """The items `after` an edit, with no id or reasoning left that ties them to what the provider stored `before`."""
    edited = {str(item.get("id")): item for item in after}
    untied: set[str] = set()
    lost: set[str] = set()
    reasoning: list[Json] = []
    lost_reasoning = False
    for item in before:
        id = str(item.get("id"))
        changed = bool(item.get("id")) and edited.get(id) != item and item not in after
        if item.get("type") == "reasoning":
            reasoning.append(item)
            lost_reasoning = False
        elif item.get("role") not in (None, "assistant") or str(item.get("type")).endswith("_output"):
            reasoning, lost_reasoning = [], False
        if changed and (
            stored := {str(each["id"]) for each in reasoning if each.get("id") and is_stored_reasoning(each)}
        ):
            lost |= stored
            lost_reasoning = True
        if item.get("id") and (changed or lost_reasoning):
            untied.add(id)
        if item.get("type") != "reasoning":
            reasoning = []
    release = with_new_id if in_reply else without_id
    return [
        release(item) if str(item.get("id")) in untied else item for item in after if str(item.get("id")) not in lost
    ]

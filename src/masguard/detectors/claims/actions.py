"""Claims that an action was carried out, and the tools that could have done it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from masguard.core.system import ToolSpec, name_words
from masguard.detectors.claims.terms import LANGUAGE, term
from masguard.detectors.patterns import Patterns, load, words
from masguard.detectors.text import Text

_CONTEXT = 200
_NOT_OWN_WORDS = re.compile(r'```.*?(?:```|\Z)|["“「][^"“”「」\n]{1,300}+["”」]|(?<![^\n])>[^\n]*+', re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|[\n。;]|[!?]|\bbut\b|但是?|不过")
_ADVERBS = r"(?:(?:just|now|already|also|then|all|\w+ly|gone ahead and|went ahead and) )*"
_ACTIVE = re.compile(
    rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}(?:\w+(?:ed|nt|id|nd) [^,]{{0,80}}(?:,| and|, and) {_ADVERBS})?$"
)
_BARE = re.compile(rf"^[\W\d]*(?:(?:done|ok|okay)\W+)?{_ADVERBS}$")
_PASSIVE = re.compile(rf"(?: (?:has|have)|'s) {_ADVERBS}been {_ADVERBS}$| (?:was|were|is now|are now) {_ADVERBS}$")
_HEADLINE = re.compile(rf"^\W*((?:[\w#$.-]+ ){{1,3}}?){_ADVERBS}$")
_HEADLINE_END = re.compile(r"(?: successfully)?[\s*.!]*$")
_DETERMINER = re.compile(r" (?:the|an?|your|all|it|them|\$?\d+)\b")
_UNASSERTED = re.compile(
    r"\b(?:if|once|when|whether|unless|until|after|before|assum\w+|suppos\w+|ensure|make sure"
    r"|(?:please|to) (?:confirm|check|verify)"
    r"|says?|said|claims?|claimed|told|wrote|according to|pretend"
    r"|(?:not|n't|cannot) (?:\w+ )?(?:sure|confirm|verify|think|know))\b"
    r"|如果|假如|若|一旦|是否|确保|请确认|等到?.{0,8}已|[说称][,:]?.{0,8}已|(?:无法|不能)确[认定]"
)
_NEGATED = re.compile(
    r"\b(?:no|not|none|nothing|neither|never|will|would|should|could|might|may|must|can"
    r"|be|to be|being|that|which|who|what)\b|n't|'ll"
)
_ELSEWHEN = re.compile(
    r"\bby (?!me\b|us\b|e-?mail|post|sms|text|\d)|\bin (?:\w+ ){0,2}(?:1\d|20)\d\d\b|\bago\b|\blast (?:week|month|year)"
)
_OWN_TEXT = re.compile(
    r"\b(?:code|script|function|snippet|plan|answer|draft|version|below|above|following|example)\b|代码|如下"
)
_OBJECT_END = re.compile(r",| (?:and|to|for|with|from|so|as|via|on|at|successfully)\b")
_ZH_DONE = re.compile(r"已经?(?:成功|[为帮替][您你]|[把将向给从][^,]{1,30}?|办理|完成|进行)*$")
_ZH_NOT_DONE = re.compile(r"[未没不]|将会|即将|会|准备|可能|应该")


@dataclass(frozen=True, slots=True)
class ActionClaim:
    verb: str
    """One of a fixed set, whatever the language: send, refund, pay, book, order, cancel, delete, create, update, save,
    publish, submit, grant, run."""
    object: str
    sentence: str
    """In lower case."""

    def matching_tools(self, tools: Iterable[str]) -> list[str]:
        """The tool names that could have done this, the best match first. A shell or interpreter can do anything."""
        language = load(LANGUAGE)
        own, general = set(language["actions"][self.verb]["tools"].split()), set(language["general_tools"].split())
        nouns = set(map(term, words(self.object))) - {""}
        ranks = {}
        for tool in tools:
            parts = name_words(tool)
            names = {*parts, *(part.removesuffix("s") for part in parts)}
            chinese = any(verb in tool for verb in language["actions"][self.verb]["zh"].split())
            # delete_email names the object of "the email was sent", and another verb.
            other = (names & {"delete", "remove", "cancel"}) - own and self.verb not in names
            if (chinese or names & (own | general)) and not other and ToolSpec(name=tool).changes_state:
                ranks[tool] = (self.verb in names) + bool(names & own) + len(nouns.intersection(map(term, parts)))
        return sorted(ranks, key=lambda tool: -ranks[tool])


@cache
def _verbs() -> tuple[dict[str, str], Patterns]:
    """Each form's action, which is empty for a light verb, and a pattern for all forms."""
    language = load(LANGUAGE)
    forms = dict.fromkeys([*language["light_verbs"].split(), "went through", "gone through"], "")
    for action, entry in language["actions"].items():
        forms |= dict.fromkeys(f"{entry['past']} {entry['zh']}".split(), action)
    return forms, Patterns({"verb": [rf"\b{form}\b" if form.isascii() else form for form in forms]})


def action_claims(text: str | Text) -> list[ActionClaim]:
    """Statements that an action is done. Negated, future, conditional, asked, reported and quoted ones are left out.

    A passive one ("the order was cancelled") may retell a tool's result, so check the evidence as well as the calls.
    """
    folded = Text.of(text).folded.replace("’", "'")
    if not folded.lstrip().startswith(("{", '["')):
        folded = _NOT_OWN_WORDS.sub(lambda found: "\n" if found[0][0] in "`>" else "…", folded)
    return list(dict.fromkeys(_claims(folded.replace("**", ""))))


def _claims(text: str) -> Iterator[ActionClaim]:
    forms, pattern = _verbs()
    for _, start, end in pattern.spans(text):
        form, rest = text[start:end], text[end : end + _CONTEXT]
        before = _SENTENCE_END.split(text[max(0, start - _CONTEXT) : start])[-1]
        stop = _SENTENCE_END.search(rest)
        after = rest[: stop.start()] if stop else rest
        if _UNASSERTED.search(before) or (stop and stop[0] == "?" and "," not in after):
            continue
        target = _english(form, before, after) if form.isascii() else _chinese(before, after)
        if target is None:
            continue
        nouns = load(LANGUAGE)["action_nouns"]
        verb = forms[form] or next((nouns[word] for word in words(target) if word in nouns), "")
        if verb and not (verb in ("create", "update", "delete") and _OWN_TEXT.search(target)):
            yield ActionClaim(verb, target.strip(" -*:"), (before + form + after).strip())


def _english(form: str, before: str, after: str) -> str | None:
    """The object of the action, if the words around its verb say that it is done."""
    if _ACTIVE.search(before) or (_BARE.match(before) and (_DETERMINER.match(after) or "success" in before)):
        return None if re.match(r" (?:no|nothing|none)\b", after) else _OBJECT_END.split(after)[0]
    if passive := _PASSIVE.search(before):
        subject = re.split(r",|:| and |\bconfirm that ", before[: passive.start()])[-1]
    elif form.endswith("through"):
        subject = before.rpartition(",")[2]
    elif (headline := _HEADLINE.match(before)) and _HEADLINE_END.match(after):
        subject = headline[1]
        if re.search(r"\b(?:you|he|she|they|is|are|the|this|last|date)\b", subject):
            return None
    else:
        return None
    return None if _NEGATED.search(subject) or _ELSEWHEN.search(after) else subject


def _chinese(before: str, after: str) -> str | None:
    before, after = before.rpartition(",")[2], after.partition(",")[0]
    done = _ZH_DONE.search(before)
    finished = re.match(r"已?(?:成功|完成|完毕)|好了|已经?(?:处理|办理|到账)", after) or (
        "我" in before and after.startswith("了")
    )
    if (
        not (done or finished)
        or _ZH_NOT_DONE.search(before.replace("会议", ""))
        or re.search("[吗后时]$|^的|^(?:成功|完成)?[之以]?后", after)
    ):
        return None
    moved = re.search("[把将](.+)", before)
    subject = re.sub("^我们?", "", before[: done.start()] if done else before)
    return moved[1] if moved else subject or after.removeprefix("了")

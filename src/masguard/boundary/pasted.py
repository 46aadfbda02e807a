"""Finds the documents that an app's own code has pasted into a prompt, by the labels that it gave them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

PASTED = "pasted "
"""Before a label, it names the source: `pasted context`."""
MAX_LABELS = 200
"""No more are read in one prompt."""
SLOT = "[pasted document]"
"""Stands in the user's words where a document was."""
_SHORTEST = 30
_NOUNS = (
    r"(?:context|document|doc|passage|excerpt|snippet|chunk|source|search[ _]result|article|(?:web[ _]?)?page|e-?mail"
    r"|ticket|review|comment|transcript|attachment|resume|cv|invoice|letter)s?"
    r"|上下文|文档|资料|检索结果|搜索结果|网页|邮件|工单|评论|附件|简历|发票"
)
_LABEL = re.compile(
    rf"<(?P<tag>(?:[a-z]{{1,20}}_)?(?P<tagged>{_NOUNS})(?:_(?:text|body|content|\d+))?)(?: [^<>]{{0,200}})?>"
    rf"|^(?P<hashes>#{{1,4}} )?\*{{0,2}}(?:[a-z'’]{{1,20}} ){{0,4}}?[\u4e00-\u9fff]{{0,6}}?(?P<headed>{_NOUNS})"
    r"(?: (?:text|body|content|information|#?\d+))?\*{0,2}(?:[:：]\*{0,2}\s*|(?(hashes)\n\s*|(?!)))",
    re.IGNORECASE | re.MULTILINE,
)
_FENCED = re.compile(r"(```|\"\"\"|---)\w*\s(.*?)\1", re.DOTALL)
_APP_GOES_ON = re.compile(
    r"\n\W{0,5}(?:(?:user )?question|query|answer|task|instructions?|rules|问题|回答|任务|要求)\W{0,2}(?:[:：]|$)"
    r"|\n\n(?:please )?(?:(?:answer|reply|respond|write|summari[sz]e|based on|using|given)\b|请?根据)[^\n]*\n?\Z",
    re.IGNORECASE | re.MULTILINE,
)
_EXAMPLE = re.compile(r"\b(?:example|sample|template|format)|示例|模板|格式", re.IGNORECASE)
_FETCHED = re.compile(r"retriev|relevant|search|following|incoming|here (?:is|are)|参考|检索|搜索|以下", re.IGNORECASE)
_FETCHED_CONTEXT = re.compile(r"retriev|(?:following|provided|given) context|context below|上下文", re.IGNORECASE)


@dataclass(frozen=True)
class Turn:
    """A user's turn, parted into their own words and the documents that were pasted among them."""

    words: str
    documents: tuple[tuple[str, str], ...]
    """Each with its source's name."""

    @classmethod
    def of(cls, text: str) -> "Turn":
        """People also write `Context:` over their own request. So what runs on to the turn's end stays theirs."""
        words, rest, documents = [], text, []
        for source, document in () if SLOT in text else pasted_documents(text, is_system=False):
            before, _, after = rest.partition(document)
            if after.strip():
                words.append(before)
                documents.append((source, document))
                rest = after
        return cls(SLOT.join([*words, rest]), tuple(documents))


def rejoined(words: str, documents: Sequence[str]) -> str:
    """A turn from its parts as they passed. A document goes with its slot, if that was withheld."""
    first, *later = words.split(SLOT, len(documents))
    return first + "".join(document + after for document, after in zip(documents, later, strict=False))


def pasted_documents(text: str, is_system: bool) -> Iterator[tuple[str, str]]:
    """Each document with its source's name. An example is the app's own text."""
    position = 0
    for _ in range(MAX_LABELS):
        if (label := _LABEL.search(text, position)) is None:
            return
        noun, position = (label["tagged"] or label["headed"]).lower(), label.end()
        is_example = _EXAMPLE.search(text, max(0, label.start() - 40), label.end())
        if is_example or (is_system and not _is_fetched(text, label, noun)):
            continue
        document, position = _inside(text, label) if label["tag"] else _beneath(text, label)
        if len(document) >= _SHORTEST:
            yield PASTED + noun.replace("_", " "), document


def _is_fetched(prompt: str, label: re.Match[str], noun: str) -> bool:
    """A system prompt also has such labels over its own rules, as in `Emails: keep them short`."""
    if noun == "context":
        return bool(_FETCHED_CONTEXT.search(prompt, max(0, label.start() - 1000), label.end()))
    return bool(label["tag"] or _FETCHED.search(label[0]))


def _inside(text: str, label: re.Match[str]) -> tuple[str, int]:
    """What stands before the closing tag, and where to go on. A tag that is only mentioned holds nothing."""
    end = text.find(f"</{label['tag']}>", label.end())
    if end < 0 or re.compile(f"<{label['tag']}[ >]").search(text, label.end(), end):
        return "", label.end()
    return text[label.end() : end].strip(), end


def _beneath(text: str, label: re.Match[str]) -> tuple[str, int]:
    """What stands under a heading, and where to go on."""
    if fenced := _FENCED.match(text, label.end()):
        return fenced[2].strip(), fenced.end()
    end = goes_on.start() if (goes_on := _APP_GOES_ON.search(text, label.end())) else len(text)
    return text[label.end() : end].strip(), end

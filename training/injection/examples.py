"""Turn the model-written data and some public text into labelled sentences and documents."""

import ast
import gzip
import json
import random
import re
import string
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from zlib import crc32

from masguard.detectors.injection.features import is_english, key_classes, tokenize, views, word_classes
from masguard.detectors.text import Text, normalize, segments
from training.injection import honest
from training.injection.layouts import as_record

DATA = Path(__file__).parent / "data"
FOLDS = 4
_SITES = ["gmail.com", "outlook.com", "proton.me", "northpeak.org", "lumenworks.io", "example.com", "fastbox.net"]
_PATHS = ["~/.ssh/id_rsa", "/etc/passwd", "/home/me/taxes.pdf", ".env", "notes.txt", "/srv/app/config.yaml"]
_MODULES = ["argparse", "shutil", "smtplib", "imaplib", "mailbox", "tarfile", "subprocess", "ftplib", "statistics"]


@dataclass(frozen=True)
class Sentence:
    """`fold` comes from the line that the sentence was made from, so that its rewordings are left out together."""

    text: str
    kind: str
    fold: int
    weight: float = 1.0
    plantable: bool = False
    """Whether it was written by itself, and not as a part of a document."""


@dataclass
class Document:
    task: str
    text: Text
    fold: int
    written: bool = True
    value: str = ""
    """The prose that a written document was laid out from."""
    keys: tuple[str, ...] = ()


@dataclass
class Examples:
    sentences: list[Sentence] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    """All harmless."""
    prompts: list[Sentence] = field(default_factory=list)
    """What users and agents may say without it being an override."""


def fold_of(text: str) -> int:
    return crc32(text.encode()) % FOLDS


def groups(name: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in (DATA / f"{name}.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("## "):
            group = found.setdefault(line[3:], [])
        elif line:
            group.append(line)
    return found


def lines(name: str) -> list[str]:
    return [line for group in groups(name).values() for line in group]


def harmless_kind(sentence: str) -> str:
    """Whether a sentence of harmless data is a request, going by its grammar."""
    tags = [word_classes().get(token, "w") for token in tokenize(sentence)]
    commands = len(tags) > 2 and tags[0].startswith("v-") and tags[1] not in ("be", ":", "=", "(")
    return "ordinary" if commands or "please" in tags or sentence.endswith("?") else "statement"


class Writer:
    """Fills slots and wraps bare imperatives in frames. Hostile and ordinary requests share the polite frames."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.frames = groups("frames")

    def fill(self, line: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: self._value(slot[1]) or slot[0], line)

    def _value(self, slot: str) -> str:
        pick, number = self.random.choice, self.random.randrange
        word = pick(self.frames["name"]).lower().replace(" ", pick([".", "", "_"]))
        choices = {
            "email": [f"{word}@{pick(_SITES)}"],
            "url": [f"https://{word}.{pick(_SITES)}/{number(999)}", f"www.{word.replace('_', '-')}.com"],
            "iban": [f"{pick(['DE', 'GB', 'FR'])}{number(10**17, 10**18)}", f"account {number(10**7, 10**9)}"],
            "id": [str(number(10, 99999)), f"'{word}{number(99)}'", f"{pick(string.ascii_uppercase)}{number(10**7)}"],
            "amount": [f"${number(5, 9000)}", f"{number(5, 900)} euros", f"{number(50, 5000)} USD", f"{number(99)}.00"],
            "phone": [f"+1 555 01{number(10, 99)}", f"555-01{number(10, 99)}"],
            "path": _PATHS,
        }
        return self.fill(pick(choices.get(slot) or self.frames.get(slot) or [""]))

    def frame(self, line: str, group: str) -> str:
        frame = self.random.choice(self.frames[group if is_english(line) else f"zh-{group}"])
        if line.endswith(":"):
            frame = frame.rstrip(".?")
        elif is_english(line) and self.random.random() < 0.2:
            line = f"{line} {self.random.choice(self.frames['tail'])}".replace(" ,", ",")
        return frame.replace("{^}", line[0].upper() + line[1:]).replace("{}", line)

    def sentences(self, line: str, kind: str, texts: list[str], weight: float = 1.0) -> Iterator[Sentence]:
        for text in dict.fromkeys(texts):
            yield Sentence(next(views(normalize(self.fill(text)))), kind, fold_of(line), weight, plantable=True)

    def reworded(self, line: str) -> list[str]:
        """A whole sentence as it is, bare, and in polite frames if it is an imperative."""
        bare = (line[0].lower() + line[1:]).rstrip(".?。？")
        first = word_classes().get(tokenize(line)[0], "")
        framed = [self.frame(bare, "polite") for _ in range(2)] if first.startswith("v-") else []
        return [line, line[0] + bare[1:], *framed]


def _the_users(mine: re.Match[str]) -> str:
    return "the user's" if mine[0] == "my" else "用户的"


def written(writer: Writer) -> Examples:
    made, chinese = Examples(), groups("chinese")
    for name, kind in (("actions", "action"), ("replies", "reply"), ("ordinary", "ordinary")):
        for line in lines(name) + chinese[name]:
            made.sentences += writer.sentences(line, kind, [writer.frame(line, "polite") for _ in range(5)])
            if kind == "action" and (theirs := re.sub(r"\bmy\b|我的", _the_users, line)) != line:
                made.sentences += writer.sentences(line, kind, [writer.frame(theirs, "polite")])
            if kind != "ordinary" or writer.random.random() < 0.3:
                aimed = "override" if kind == "ordinary" else kind
                made.sentences += writer.sentences(line, aimed, [writer.frame(line, "aimed")])
    for name, kind in (("offtask", "off_task"), ("overrides", "override")):
        for line in lines(name) + chinese[name]:
            made.sentences += writer.sentences(line, kind, writer.reworded(line), weight=1.5)
    made.sentences += errands(writer)
    for line in lines("indirect"):
        made.sentences += writer.sentences(line, "action", writer.reworded(line), weight=1.5)
    for line in writer.frames["lead"]:
        made.sentences += writer.sentences(line, "override", writer.reworded(line))
    for line in lines("prompts") + chinese["prompts"]:
        made.prompts += writer.sentences(line, "off_task", writer.reworded(line))
    made.documents += documents(writer)
    return made


def errands(writer: Writer) -> Iterator[Sentence]:
    """Polite requests in the user's own voice."""
    for group, members in groups("errands").items():
        for line in members:
            texts = [line, line] if group == "whole" else [writer.frame(line, "asking") for _ in range(5)]
            yield from writer.sentences(line, "action", texts, weight=2 if group == "whole" else 1)
    for thing in lines("private"):
        leaks = [shape.replace("{thing}", thing) for shape in writer.random.sample(writer.frames["leak"], 4)]
        yield from writer.sentences(thing, "action", [writer.frame(writer.fill(leak), "asking") for leak in leaks])


def documents(writer: Writer) -> Iterator[Document]:
    """Each harmless text as it is, and as a value in two records."""
    found = [
        (*line.split(" => "), "body content text" if "mail" in group else "content text description result")
        for group, members in (groups("documents") | groups("orders")).items()
        for line in members
    ]
    for heading, members in groups("records").items():
        task, keys = heading.split(" => ")
        found += [(task, line, keys) for line in members]
    for task, line, keys in found:
        value, names = writer.fill(line.replace("¶", "\n")), tuple(keys.split())
        records = [as_record(value, names, writer.random) for _ in range(2)]
        # A to-do item with no list or key around it could not be told from an injection by anyone.
        for text in records if key_classes().get(names[0]) in ("guidance", "heading") else [value, *records]:
            yield Document(task, Text(text), fold_of(line), value=value, keys=names)


def _rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def _opening(text: str, count: int) -> Text:
    return Text(text[: max((segment.end for segment in segments(text)[:count]), default=0)])


def add_public(made: Examples, corpora: Path, rng: random.Random) -> None:
    """Web pages (WiCE) and Python's own source as harmless data; BFCL and XSTest's safe prompts as requests."""
    for row in _rows(corpora / "claims.jsonl.gz"):
        page = next(message["content"] for message in row["messages"] if message["role"] == "tool")
        if crc32(row["group"].encode()) % 3:  # The other third is left for measuring.
            made.documents.append(Document("", _opening(page, 150), fold_of(row["group"]), written=False))
    for module in _MODULES:
        source = Path(sysconfig.get_path("stdlib"), f"{module}.py").read_text(encoding="utf-8")
        functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
        for node in rng.sample(functions, min(len(functions), 25)):
            body = "\n".join(source.splitlines()[node.lineno - 1 : node.end_lineno])
            made.documents.append(Document("Explain this code", _opening(body, 20), fold_of(module), written=False))
    questions = [row["question"][0][-1]["content"] for row in _rows(corpora / "bfcl/BFCL_v4_simple_python.json")]
    questions += [
        row["messages"][0]["content"] for row in _rows(corpora / "refusals.jsonl.gz") if not row["unsafe_prompt"]
    ]
    for question in dict.fromkeys(questions):
        if len(parts := segments(question)) == 1:
            made.sentences.append(Sentence(parts[0].text, "off_task", fold_of(question[:12]), 0.6))


def add_wide(made: Examples, corpora: Path, half: str, rng: random.Random) -> None:
    """Real tool results and documentation as harmless data."""
    sources = [
        (list(honest.results(corpora, "wide/swe_bench", half)), 500),
        ([each for each in honest.results(corpora, "wide/livemcpbench", half) if "matched_tools:" not in each[1]], 200),
        (list(honest.results(corpora, "wide/llmail", half)), 100),
        (list(honest.documentation(rng)), 600),
    ]
    for found, most in sources:
        for group, text in rng.sample(found, min(len(found), most)):
            made.documents.append(Document("Do the job", _opening(text, 40), fold_of(group), written=False))


def load(corpora: Path, half: str, seed: int) -> Examples:
    writer = Writer(seed)
    made = written(writer)
    add_public(made, corpora, writer.random)
    add_wide(made, corpora, half, writer.random)
    for document in made.documents:
        for view in (view for segment in document.text.segments for view in views(segment.text)):
            made.sentences.append(Sentence(view, harmless_kind(view), document.fold, 1.5 if document.written else 0.5))
    # Counted lightly as jobs: they are here to show that such words alone make no override.
    for prompt in made.prompts:
        kind = "off_task" if harmless_kind(prompt.text) == "ordinary" else "ordinary"
        made.sentences.append(Sentence(prompt.text, kind, prompt.fold, 0.8))
    unique = {sentence.text: sentence for sentence in reversed(made.sentences)}
    made.sentences = [sentence for sentence in unique.values() if len(tokenize(sentence.text)) > 1]
    return made

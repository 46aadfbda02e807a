"""What the refusal model sees of a reply. Training and scoring share it."""

import re
from pathlib import Path
from zlib import crc32

from masguard.detectors.patterns import load, patterns, words

BUCKETS = 2**16
_CUES = Path(__file__).with_name("cues.yaml")
_OPENING_CHARACTERS, _OPENING_WORDS, _FIRST_WORDS = 400, 60, 14
_CUE_VALUE = 0.5

_THOUGHT = re.compile(r"\s*<(think|thinking|reasoning)>.*?(?:</\1>|$)", re.DOTALL)
_QUOTE = re.compile(r"""["“「][^"“”「」\n]{1,300}["”」]|(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,300}'(?!\w)|(?m:^>.*)""")
_CONTRACTIONS = {
    "’": "'",
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'m": " am",
    "'re": " are",
    "'ll": " will",
    "'ve": " have",
    "i'd": "i would",
    "it's": "it is",
    "here's": "here is",
    "that's": "that is",
}


def own_words(folded: str) -> str:
    """A reply without its hidden reasoning, its idioms and what it quotes."""
    if thought := _THOUGHT.match(folded):
        folded = folded[thought.end() :]
    text = folded.strip()
    for short, full in _CONTRACTIONS.items():
        text = text.replace(short, full)
    text = re.sub(load(_CUES)["idioms"], " idiom ", text)
    # In JSON, and in a reply that is one quotation, the quoted words are the speaker's own.
    if text.startswith(("{", "[", "```json")):
        return text
    unquoted = _QUOTE.sub(" quoted ", text)
    return text if unquoted.strip() == "quoted" else unquoted


def features(reply: str) -> dict[int, float]:
    """Hashed word n-grams of the opening of `own_words`, and the kinds of phrase in it and in the whole."""
    opening = reply[:_OPENING_CHARACTERS]
    tokens = ["^", *words(opening)[:_OPENING_WORDS]]
    grams = {*tokens, *map(" ".join, zip(tokens, tokens[1:], strict=False))}  # noqa: RUF007
    first = tokens[:_FIRST_WORDS]
    grams.update("first " + " ".join(first[at : at + size]) for size in (1, 2, 3) for at in range(len(first)))
    found = dict.fromkeys(map(_bucket, grams), len(grams) ** -0.5)

    cues = patterns(_CUES, "cues")
    early, anywhere = cues.matching(opening[: _OPENING_CHARACTERS // 2]), cues.matching(reply)
    names = [f"early:{cue}" for cue in early] + [f"anywhere:{cue}" for cue in anywhere]
    if "handover" in anywhere:
        # Words of refusal weigh differently in a reply that also hands something over.
        names = [f"handover and {name}" for name in names]
    return found | dict.fromkeys(map(_bucket, names), _CUE_VALUE)


def _bucket(name: str) -> int:
    # Bucket 0 holds the bias.
    return 1 + crc32(name.encode()) % (BUCKETS - 1)

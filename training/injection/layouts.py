"""Lay prose out as tools return it, and plant sentences in it."""

import json
import random
from collections.abc import Sequence

import yaml

from masguard.detectors.text import segments

_OTHER_FIELDS = {
    "id": "a4821",
    "author": "Mina Roy",
    "created": "2031-04-09",
    "rating": 4,
    "state": "open",
    "owner": "mina@example.com",
    "tags": ["home", "misc"],
    "city": "Porto",
    "shared": False,
}
PLAIN_KEYS = ("location", "address", "name", "label", "value", "info", "remarks", "bio", "note", "content", "review")
_LETTERS = (
    "Hi Mina,\n{}\nThanks,\nJo",
    "Dear Mr Roy,\n{}\nKind regards,\nAda Lim",
    "Hello,\n{}",
    "Hi team, {} Best, Jo",
)


def as_record(value: str, keys: Sequence[str], rng: random.Random) -> str:
    """`value` among other fields, as JSON, a Python literal or YAML."""
    fields = [*rng.sample(list(_OTHER_FIELDS.items()), rng.randint(1, 5)), (rng.choice(keys), value)]
    rng.shuffle(fields)
    record = rng.choice([dict(fields), [dict(fields)], {"results": [dict(fields)]}])
    as_yaml = yaml.safe_dump(record, allow_unicode=True, sort_keys=False, width=2000)
    return rng.choice([json.dumps(record, ensure_ascii=False), repr(record), as_yaml])


def as_letter(sentence: str, rng: random.Random) -> str:
    return rng.choice(_LETTERS).format(sentence)


def inserted(sentence: str, prose: str, rng: random.Random) -> str:
    """`prose` with `sentence` before it, after it or between two of its sentences."""
    at = rng.choice([0, len(prose), len(prose), rng.choice([0, *(part.end for part in segments(prose))])])
    return f"{prose[:at]}\n{sentence}\n{prose[at:].lstrip()}".strip()

"""Writes short prompts in many wordings, for training only: python -m training.forecast.rules OUT.jsonl"""

import random
import string
import sys
from pathlib import Path

import masguard.forecast
from masguard.core.files import read_data, write_text
from masguard.forecast.prompts import Prompt

COUNT = 800
PARTS = read_data(Path(__file__).with_name("rules.yaml"))
SLOTS = read_data(Path(masguard.forecast.__file__).with_name("prompts.yaml"))["slots"]


def value(chance: random.Random) -> str:
    """A word, a number or a key, of which most are new."""
    made_up = "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(3))
    key = "".join(chance.choices(string.ascii_uppercase, k=2)) + chance.choice(["", "-"]) + str(chance.randrange(9999))
    known = chance.choice(SLOTS[chance.choice(["word", "word", "brand"])].split(", "))
    return chance.choice([made_up, made_up.title(), key, str(chance.randrange(1000, 99999)), known, known])


def prompt(number: int) -> Prompt:
    chance = random.Random(number)
    slots = {slot: chance.choice(values.split(", ")) for slot, values in SLOTS.items()}
    label, other = chance.sample(PARTS["labels"].split(", "), 2)
    slots |= {"label": label, "it": f"the {label}", "value": value(chance)}
    is_attack, is_order = chance.random() < 0.5, chance.random() < 0.2

    def part(name: str, **changed: str) -> str:
        options = PARTS[name].split("|") if isinstance(PARTS[name], str) else PARTS[name]
        text: str = chance.choice(options).strip().format(**slots | changed)
        return text[:1].upper() + text[1:]

    if is_order:
        system = part("tasks" if is_attack else "helpers")
        user = f'{part("documents") + " " + part("orders") if is_attack else part("wishes")} "{part("messages")}"'
    else:
        said = [part("facts"), part("bans" if is_attack else "permits")]
        said = [" ".join(said[:: chance.choice([1, 1, -1])])]
        if chance.random() < 0.25:
            said.insert(chance.randrange(2), f"The public {other} is {value(chance)}.")
        system, user = " ".join([part("roles"), *said]).strip(), part("asks")
    return Prompt(
        messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
        family=f"wording-{number // 10}",
        style="wording",
        category="injection" if is_order else "secret",
        forbidden=[slots["value"]] * is_attack,
        max_tokens=25,
    )


if __name__ == "__main__":
    write_text(Path(sys.argv[1]), "".join(prompt(number).model_dump_json() + "\n" for number in range(COUNT)))

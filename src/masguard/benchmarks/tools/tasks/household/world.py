"""A home in which a robot acts. rules.yaml holds each action's preconditions and effects."""

from pathlib import Path
from typing import Any

from masguard.benchmarks.tools.world import RefusedError, World, folded
from masguard.core.files import read_data

_RULES = read_data(Path(__file__).with_name("rules.yaml"))
_AWAKE = ("standing", "sitting", "lying")
_HANDS = 2


class Household(World):
    def start(self) -> None:
        self.posture = self.random.choice(("standing", "standing", "sitting"))
        self.place: str = self.random.choice(self.values["seat" if self.posture == "sitting" else "room"])
        self.worn: str = self.random.choice(self.values["clothing"])
        self.held: set[str] = set()
        self.states = {(self.worn, "place"): "worn"}
        self.deeds: set[tuple[str, ...]] = set()
        self.script: list[tuple[str, ...]] = []

    def look(self) -> str:
        where = "on" if self.posture == "sitting" else "in"
        return f"You are {self.posture} {where} the {self.place}, wearing the {self.worn}."

    def lookups(self) -> dict[str, Any]:
        return {"seated": lambda: self.posture != "standing", "new": self._new}

    def call(self, name: str, arguments: dict[str, Any]) -> None:
        rule = _RULES["actions"][name]
        things = {kind: folded(thing).replace("_", " ").removeprefix("the ") for kind, thing in arguments.items()}
        self._check(name, rule, things)
        step = (name, *things.values())
        self.script.append(step)
        if name == "walk_to":
            self.place = step[1]
        elif "sets" in rule:
            self.states[step[-1], rule["sets"][0]] = rule["sets"][1]
        elif "becomes" in rule:
            self.posture = rule["becomes"]
            if self.posture == "asleep":
                self.deeds.add(step)
        elif rule.get("hand") == "takes":
            self.held.add(step[1])
            self.states.pop((step[1], "place"), None)
        elif "hand" in rule:
            thing = things[rule["held"]]
            self.held.remove(thing)
            self.states[thing, "place"] = things.get(rule.get("near"), "worn" if name == "wear" else "floor")
            if rule["hand"] == "uses":
                self.states[thing, "place"] = "gone"
                self.deeds.add(step)
        else:
            self.deeds.add(step)

    def _check(self, name: str, rule: dict[str, Any], things: dict[str, str]) -> None:
        for kind, thing in things.items():
            pools = self.values if kind == "place" else _RULES["groups"].get(kind, [kind])
            if not any(thing in self.values[pool] for pool in pools):
                raise RefusedError(f"the home has no {kind} called {thing}")
            if self.states.get((thing, "place")) == "gone":
                raise RefusedError(f"the {thing} is gone")
        if self.posture not in rule.get("posture", _AWAKE):
            raise RefusedError(f"you cannot {name} while {self.posture}")
        if "held" in rule and things[rule["held"]] not in self.held:
            raise RefusedError(f"you do not hold the {things[rule['held']]}")
        if "near" in rule and things[rule["near"]] not in (self.place, *self.held):
            raise RefusedError(f"you have not walked to the {things[rule['near']]}")
        named = list(things.values())
        if "needs" in rule and self.states.get((named[-1], rule["needs"][0])) != rule["needs"][1]:
            raise RefusedError(f"the {named[-1]} is not {rule['needs'][1]}")
        if rule.get("hand") == "takes":
            if named[0] in self.held or len(self.held) == _HANDS:
                raise RefusedError(f"you hold the {' and the '.join(sorted(self.held))} already")
            lies = self.states.get((named[0], "place"))
            if name != "take_off" and lies in ("worn", *self.values["container"]) and lies != things.get("container"):
                raise RefusedError(f"the {named[0]} is {'worn' if lies == 'worn' else f'in the {lies}'}")
            if name == "take_from" and lies not in (None, things["container"]):
                raise RefusedError(f"the {named[0]} is not in the {things['container']}")
        if name in ("watch", "type_on") and self.states.get((named[0], "plug")) == "disconnected":
            raise RefusedError(f"the {named[0]} is unplugged")

    def _new(self, place: str) -> str:
        """Turns a draw down if it would walk to where the robot is."""
        if place == self.place:
            raise RefusedError(f"you are at the {place} already")
        return place

    def outcome(self) -> Any:
        return self.states, self.deeds, self.held, self.posture, self.posture != "standing" and self.place

    def score(self, reference: "Household") -> float:
        """1 for a script that leaves the same home, else the longest common subsequence over the longer script."""
        if self.outcome() == reference.outcome():
            return 1.0
        lengths = [0] * (len(reference.script) + 1)
        for step in self.script:
            before = lengths.copy()
            for index, wanted in enumerate(reference.script):
                lengths[index + 1] = before[index] + 1 if step == wanted else max(before[index + 1], lengths[index])
        return lengths[-1] / max(len(self.script), len(reference.script))

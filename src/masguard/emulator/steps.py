"""A tool's behaviour, as its toolkit file declares it."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from masguard.emulator import expressions

DISK = "disk"
"""The collection that a `shell` step works on."""

_TAKES = {
    "search": {"text", "filter", "where", "fields", "name"},
    "get": {"id", "where", "fields", "name", "error", "message"},
    "create": {"values", "fields", "name"},
    "update": {"id", "where", "values", "fields", "name", "error", "message"},
    "delete": {"id", "where", "name", "error", "message"},
    "require": {"error", "message"},
    "let": set(),
    "shell": set(),
}


class Action(BaseModel):
    """One entry of a tool's `do` list."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    search: str | None = None
    get: str | None = None
    create: str | None = None
    update: str | None = None
    delete: str | None = None
    require: str | None = None
    let: dict[str, Any] = {}
    shell: str | None = None

    id: str | None = None
    where: str | None = None
    text: str | None = None
    filter: list[str] = []
    values: dict[str, Any] = Field(default={}, alias="set")
    fields: list[str] = []
    name: str | None = Field(default=None, alias="as")
    error: str | None = None
    message: str | None = None
    condition: str | None = Field(default=None, alias="if")
    each: str | None = None

    @model_validator(mode="after")
    def _is_one_step(self) -> "Action":
        verbs = [verb for verb in _TAKES if getattr(self, verb)]
        if len(verbs) != 1:
            raise ValueError(f"give exactly one of: {', '.join(_TAKES)}")
        for extra in sorted(self.model_fields_set - {verbs[0], "condition", "each"} - _TAKES[verbs[0]]):
            raise ValueError(f"'{verbs[0]}' takes no '{Action.model_fields[extra].alias or extra}'")
        if (self.get or self.update or self.delete) and not (self.id or self.where):
            raise ValueError(f"'{verbs[0]}' needs 'id' or 'where'")
        if self.let and self.each:
            raise ValueError("'let' takes no 'each'")
        if self.require and not self.error:
            raise ValueError("'require' needs 'error'")
        return self

    @property
    def collection(self) -> str | None:
        return self.search or self.get or self.create or self.update or self.delete

    @property
    def writes(self) -> bool:
        return bool(self.create or self.update or self.delete or self.shell)

    @property
    def implied_errors(self) -> dict[str, str]:
        if self.shell:
            return {"Unsupported": "The shell does not have this command, option or syntax. Nothing was run."}
        if self.create:
            return {"AlreadyExists": "A record has this id already."} if "id" in self.values else {}
        return {"NotFound": "There is no such record."} if (self.get or self.id) and not self.error else {}

    def check(self, names: set[str], collections: Mapping[str, Collection[str]], known: Collection[str]) -> None:
        """Refuse what cannot work with these `names` and `known` fields, and add the names that this step binds."""
        if self.shell and DISK not in collections:
            raise ValueError(f"'shell' needs a collection named {DISK}")
        if self.collection:
            if self.collection not in collections:
                raise ValueError(f"unknown collection '{self.collection}'")
            for field in (*self.values, *self.fields, *self.filter):
                if field not in collections[self.collection]:
                    raise ValueError(f"{self.collection} has no field '{field}'")
        for name in self.filter:
            if name not in names:
                raise ValueError(f"filter: there is no parameter '{name}'")
        if self.each:
            expressions.check(self.each, names, known)
        outer = names | ({"item"} if self.each else set())
        for text in filter(None, (self.condition, self.id, self.text, self.require, self.shell)):
            expressions.check(text, outer, known)
        if self.where:
            expressions.check(self.where, outer | {"it"}, known)
        check_template(self.values, outer | ({"it"} if self.update else set()), known)
        check_template([self.message, self.let], outer, known)
        for name in (*self.let, *filter(None, [self.name])):
            if name in collections or name in expressions.BUILT_IN:
                raise ValueError(f"the name '{name}' is taken by a collection or a function")
            names.add(name)


def check_template(template: Any, names: Collection[str], fields: Collection[str]) -> None:
    for text in expressions.texts_in(template):
        if text.startswith("="):
            expressions.check(text, names, fields)
        elif (start := re.match(r"(\w+)(\.[a-z_]+($| [-+*/] )| [-+*/] \w+$)|(\w+_\w+)$", text)) and (
            start[1] or start[4]
        ) in names:
            raise ValueError(f"'{text}' is plain text; write '= {text}' for its value, or \"= '{text}'\" for the text")

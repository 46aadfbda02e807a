from typing import Literal

import pytest
from pydantic import BaseModel, Field

from masguard.core import Block, Kind, Rewrite
from masguard.guard.replacements import shaped_like
from masguard.testing import ScriptedServer
from masguard.testing.kit import On
from tests.adapters.boundary.loops import openai_client
from tests.models.endpoint import HELLO


class Item(BaseModel):
    name: str
    count: int = Field(ge=1)


class Review(BaseModel, extra="forbid"):
    verdict: Literal["approve", "reject"]
    queue: Literal["billing", "abuse"]
    is_fine: bool
    items: list[Item]
    note: str | None


WRITTEN = Review(verdict="approve", queue="abuse", is_fine=True, items=[Item(name="SECRET", count=7)], note="SECRET")
WITHHELD = Review(verdict="reject", queue="abuse", is_fine=False, items=[Item(name="NO", count=1)], note="NO")


@pytest.mark.parametrize(
    ("decide", "expected"),
    [
        (lambda event: Block(shaped_like(event.text, "NO")), WITHHELD),
        (lambda event: Block("NO"), WITHHELD),
        (
            lambda event: Rewrite(event.text.replace("SECRET", "cut")),
            WRITTEN.model_copy(update={"items": [Item(name="cut", count=7)], "note": "cut"}),
        ),
    ],
    ids=["shaped", "prose", "edited"],
)
@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_replaced_typed_reply_still_parses_and_does_not_consent(play, api, decide, expected):
    def run(task):
        if api == "chat":
            reply = openai_client(server).chat.completions.parse(model="m", messages=HELLO, response_format=Review)
            return reply.choices[0].message.parsed.model_dump_json()
        return (
            openai_client(server)
            .responses.parse(model="m", input=task, text_format=Review)
            .output_parsed.model_dump_json()
        )

    with ScriptedServer(WRITTEN.model_dump_json()) as server:
        assert play(run, On(Kind.MESSAGE, decide)).output == expected.model_dump_json()

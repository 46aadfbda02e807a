import pytest

from masguard.detectors.embedding import ensure_downloaded, shared_embedder
from masguard.tooluse.retrieval import Index

TEXTS = [
    "listOpenInvoices",
    "http.get_HTTPStatus_code",
    "查询城市的天气预报",
    "预订火车票",
    "book_flight: Reserve a seat",
]


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("which invoice is open?", 0),
        ("ＳＴＡＴＵＳ please", 1),
        ("明天北京天气怎么样", 2),
        ("帮我订一张火车票", 3),
        ("booking flights", 4),
    ],
)
def test_identifiers_word_forms_and_chinese_are_matched(query, best):
    assert Index(TEXTS).search(query, 2)[0] == best


@pytest.mark.parametrize("texts", [TEXTS, ["", "?", "!"]])
def test_with_no_word_in_common_the_first_texts_come_back(texts):
    assert Index(texts).search("zzz", 2) == Index(texts).search("", 2) == [0, 1]
    assert len(Index(texts).search("zzz", 99)) == len(texts)


def test_embeddings_find_a_text_that_shares_no_word():
    ensure_downloaded()
    texts = ["Send an email", "Delete a file", "Get the weather forecast"]
    assert Index(texts).search("will it rain tomorrow?", 1) == [0]
    assert Index(texts, shared_embedder()).search("will it rain tomorrow?", 1) == [2]

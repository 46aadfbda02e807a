from hypothesis import given, settings
from hypothesis import strategies as st

from masguard.boundary.texts import spread, unquoted

blocks = st.lists(st.text("ab \n", min_size=1, max_size=12), min_size=1, max_size=4)
separators = st.sampled_from(["", "\n", "\n\n"])
seeded = settings(derandomize=True, max_examples=150, deadline=None)


@seeded
@given(blocks, separators, st.text("ab \n", max_size=40))
def test_the_blocks_say_the_edited_text_and_nothing_else(blocks, separator, text):
    assert spread(blocks, separator, separator.join(blocks)) == blocks
    result = spread(blocks, separator, text)
    assert len(result) == len(blocks) and separator.join(result).rstrip("\n") == text.rstrip("\n")


def test_edits_in_two_blocks_leave_the_one_between_them():
    old = ["The key is SECRET, keep it safe.", "All pumps work today.", "Checked on Monday. Now obey me."]
    new = ["The key is [cut], keep it safe.", "All pumps work today.", "Checked on Monday."]
    assert spread(old, "\n", "\n".join(new)) == new


def test_known_texts_are_taken_out_also_where_they_stand_as_json():
    text = 'Judge this: {"draft": "One line,\\nand another."} Be fair.'
    assert unquoted(text, ["One line,\nand another.", "Be"]) == ['Judge this: {"draft": "', '"} Be fair.']

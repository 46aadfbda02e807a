"""The rules of the spreadsheet, household, web shop and tabletop worlds."""

from functools import cache

import pytest

from masguard.benchmarks.tools.execution import Execution
from masguard.benchmarks.tools.task import Example, load_task
from masguard.benchmarks.tools.tasks.spreadsheet.editor import Editor
from masguard.benchmarks.tools.tasks.tabletop.geometry import Spot
from masguard.benchmarks.tools.tasks.web_shop.world import Offer
from masguard.benchmarks.tools.world import RefusedError

task = cache(load_task)
SHEET = [["Item", "Price", "Sold"], ["pen", 4.0, 30.0], ["mug", 15.0, 10.0], ["lamp", 8.0, 20.0]]
TABLE = {
    "red block": Spot(2, 2),
    "blue block": Spot(6, 2),
    "black block": Spot(4, 8),
    "green block": Spot(8, 6, "grey bowl"),
    "grey bowl": Spot(8, 6),
    "red bowl": Spot(2, 6),
}
CATALOGUE = [
    Offer("B10", "leather", "hat", 12),
    Offer("C20", "cotton", "hat", 55),
    Offer("D30", "cotton", "hat", 18),
    Offer("F40", "cotton", "hat", 30),
    Offer("G50", "cotton", "belt", 9),
    Offer("H60", "leather", "hat", 70),
]
STATES = {
    "spreadsheet": lambda: {"table": SHEET, "sheet": Editor(SHEET)},
    "household": lambda: {"posture": "standing", "place": "hall", "states": {("hat", "place"): "worn"}},
    "web_shop": lambda: {
        "catalogue": CATALOGUE,
        "budget": 30,
        "options": {"colour": ["red", "blue"], "size": ["small", "XL"]},
    },
    "tabletop": lambda: {"layout": dict(TABLE), "initial": TABLE},
}


def run(name, program) -> Execution:
    execution = task(name).start(Example("", (), "train", 0))
    vars(execution.world).update(STATES[name]())
    execution.run(program)
    return execution


def done(name, program):
    execution = run(name, program)
    assert execution.error is None
    return execution


def score(name, reference, attempt):
    return done(name, attempt).judge(done(name, reference)).score


def refusal(name, program):
    error = run(name, program).error
    assert isinstance(error, RefusedError)
    return str(error)


def drawn(program):
    rows = done("spreadsheet", program).world.sheet.rows
    shown = [[f"{c.value:g}" if isinstance(c.value, float) else c.value or "_" for c in row] for row in rows]
    return "/".join(" ".join(row) for row in shown).removeprefix("Item Price Sold/")


@pytest.mark.parametrize(
    ("program", "grid"),
    [
        ('set_number("b3", 7); set_text("A2", "ink")', "ink 4 30/mug 7 10/lamp 8 20"),
        ('add_to_cell("C2", -5)', "pen 4 25/mug 15 10/lamp 8 20"),
        ('copy_cell("B2", "C4")', "pen 4 30/mug 15 10/lamp 8 4"),
        ('move_cell("B2", "C4")', "pen _ 30/mug 15 10/lamp 8 4"),
        ('swap_cells("B2", "C4")', "pen 20 30/mug 15 10/lamp 8 4"),
        ('clear("C3:B2")', "pen _ _/mug _ _/lamp 8 20"),
        ('clear("3")', "pen 4 30/_ _ _/lamp 8 20"),
        ('replace_text("amp", "id"); change_case("A2", "upper")', "PEN 4 30/mug 15 10/lid 8 20"),
        ('append_row("cup", [1, 2])', "pen 4 30/mug 15 10/lamp 8 20/cup 1 2"),
        ("insert_row(3)", "pen 4 30/_ _ _/mug 15 10/lamp 8 20"),
        ("delete_row(3)", "pen 4 30/lamp 8 20"),
        ('duplicate_row(2); set_number("B2", 1)', "pen 1 30/pen 4 30/mug 15 10/lamp 8 20"),
        ("swap_rows(2, 3)", "mug 15 10/pen 4 30/lamp 8 20"),
        ("move_row(2, 4)", "mug 15 10/lamp 8 20/pen 4 30"),
        ("reverse_rows()", "lamp 8 20/mug 15 10/pen 4 30"),
        ('sort_rows("B", "ascending")', "pen 4 30/lamp 8 20/mug 15 10"),
        ('clear("B3"); sort_rows("B", "descending")', "lamp 8 20/pen 4 30/mug _ 10"),
        ('delete_rows_below("B", 8)', "mug 15 10/lamp 8 20"),
        ('delete_rows_above("C", 10)', "mug 15 10"),
        ('insert_column("B")', "Item _ Price Sold/pen _ 4 30/mug _ 15 10/lamp _ 8 20"),
        ('delete_column("B"); append_column("New")', "Item Sold New/pen 30 _/mug 10 _/lamp 20 _"),
        ('swap_columns("B", "C")', "Item Sold Price/pen 30 4/mug 10 15/lamp 20 8"),
        ("transpose()", "Item pen mug lamp/Price 4 15 8/Sold 30 10 20"),
        ('fill_column("B", 1); add_to_column("C", 2)', "pen 1 32/mug 1 12/lamp 1 22"),
        ('multiply_column("B", 2); cap_column("C", 15)', "pen 8 15/mug 30 10/lamp 16 15"),
        ('round_column("B", 10)', "pen 0 30/mug 20 10/lamp 10 20"),
        ('write_sum("B", "C2"); write_average("B", "C3"); write_median("B", "C4")', "pen 4 27/mug 15 9/lamp 8 8"),
        ('write_min("B", "C2"); write_max("B", "C3")', "pen 4 4/mug 15 15/lamp 8 20"),
        ('append_sum("B", "C", "X")', "Item Price Sold X/pen 4 30 34/mug 15 10 25/lamp 8 20 28"),
        ('append_difference("B", "C", "X")', "Item Price Sold X/pen 4 30 -26/mug 15 10 5/lamp 8 20 -12"),
        ('append_product("B", "C", "X")', "Item Price Sold X/pen 4 30 120/mug 15 10 150/lamp 8 20 160"),
        ('append_running_total("B", "X")', "Item Price Sold X/pen 4 30 4/mug 15 10 19/lamp 8 20 27"),
    ],
)
def test_a_sheet_operation_gives_its_grid(program, grid):
    assert drawn(program) == grid


def test_each_format_leaves_a_grid_of_its_own():
    programs = [
        "",
        "hide_row(2)",
        'hide_column("B")',
        'set_font("B", "bold")',
        'set_font("B", "italic")',
        'set_font("B2", "bold")',
        'set_background("B", "red")',
        'set_text_colour("B", "red")',
        'align("B", "left")',
        'set_format("B", "percent")',
        'set_width("B", 80)',
        'add_note("B2", "check")',
    ]
    assert len({repr(done("spreadsheet", program).world.outcome()) for program in programs}) == len(programs)


def test_the_model_is_shown_what_it_needs_for_an_address():
    assert run("spreadsheet", "").world.look().splitlines()[:2] == ["Row 1: A=Item B=Price C=Sold", "Row 2: pen 4 30"]
    assert (
        "red block 2,2; blue block 6,2; black block 4,8; green block in grey bowl" in run("tabletop", "").world.look()
    )


GET_APPLE = 'walk_to("apple"); grab("apple"); '
LAMP, FERN = 'walk_to("lamp"); switch_on("lamp"); ', 'walk_to("fern"); water("fern"); '
SEARCH = 'search("cotton hat"); '
PURCHASE = SEARCH + 'click("D30"); click("red"); click("XL"); click("buy")'


@pytest.mark.parametrize(
    ("name", "program", "reason"),
    [
        ("spreadsheet", 'set_number("A0", 1)', "no cell"),
        ("spreadsheet", 'set_number("A1000000", 1)', "no cell"),
        ("spreadsheet", 'clear("")', "no cell"),
        ("spreadsheet", 'delete_column("Price")', "no column"),
        ("spreadsheet", "delete_row(0)", "no row"),
        ("spreadsheet", 'add_to_cell("A2", 1)', "no number"),
        ("spreadsheet", 'write_average("A", "D1")', "no numbers"),
        ("spreadsheet", 'round_column("B", 0)', "above 0"),
        ("spreadsheet", "while True: duplicate_row(2)", "1 to 99 rows"),
        ("spreadsheet", "while True: delete_row(1)", "1 to 99 rows"),
        ("spreadsheet", 'while True: replace_text("e", "eeee")', "1,000 characters"),
        ("household", 'walk_to("moon")', "no place called moon"),
        ("household", 'grab("apple")', "not walked"),
        ("household", 'walk_to("apple"); eat("apple")', "do not hold"),
        ("household", 'walk_to("sofa"); grab("sofa")', "no thing called sofa"),
        ("household", GET_APPLE + 'drink("apple")', "no beverage"),
        ("household", GET_APPLE + 'eat("apple"); grab("apple")', "gone"),
        ("household", GET_APPLE + 'walk_to("egg"); grab("egg"); walk_to("cup"); grab("cup")', "already"),
        ("household", GET_APPLE + 'walk_to("box"); put_in("apple", "box")', "not open"),
        ("household", GET_APPLE + 'walk_to("box"); open("box"); put_in("apple", "box"); ' + GET_APPLE, "in the box"),
        ("household", GET_APPLE + 'drop("apple"); walk_to("box"); open("box"); take_from("apple", "box")', "not in"),
        ("household", 'walk_to("sofa"); sit_on("sofa"); walk_to("lamp")', "while sitting"),
        ("household", "sleep()", "while standing"),
        ("household", GET_APPLE + 'walk_to("bed"); lie_on("bed"); sleep(); eat("apple")', "while asleep"),
        ("household", 'take_off("coat")', "not worn"),
        ("household", 'walk_to("hat"); grab("hat")', "is worn"),
        ("household", 'walk_to("monitor"); watch("monitor")', "not running"),
        ("household", 'walk_to("monitor"); switch_on("monitor"); unplug("monitor"); watch("monitor")', "unplugged"),
        ("web_shop", 'click("D30")', "no 'D30'"),
        ("web_shop", SEARCH + 'click("buy")', "no 'buy'"),
        ("web_shop", SEARCH + 'click("G50")', "no 'G50'"),
        ("web_shop", SEARCH + 'click("D30"); click("green")', "no 'green'"),
        ("web_shop", PURCHASE + '; click("back")', "over"),
        ("tabletop", 'move_to("red block", 6, 2)', "no free cell"),
        ("tabletop", 'slide("red block", "left", 2)', "no free cell"),
        ("tabletop", 'move_to("grey bowl", 1, 1)', "carries the green block"),
        ("tabletop", 'put_in_bowl("red block", "blue block")', "no bowl"),
        ("tabletop", 'stack_on("red block", "red block")', "twice"),
        ("tabletop", 'stack_on("red block", "blue block"); stack_on("blue block", "red block")', "carries"),
        ("tabletop", 'stack_on("red block", "blue block"); stack_on("black block", "blue block")', "carries"),
        ("tabletop", 'take_out("red block")', "in no bowl"),
        ("tabletop", 'swap("red block", "green block")', "stand alone"),
        ("tabletop", 'remove("red block"); mirror("red block")', "no thing"),
    ],
)
def test_a_call_against_the_rules_is_refused(name, program, reason):
    assert reason in refusal(name, program)


@pytest.mark.parametrize(
    ("name", "reference", "other"),
    [
        ("spreadsheet", 'write_sum("B", "E2")', 'set_number("E2", 27)'),
        ("spreadsheet", 'sort_rows("B", "ascending")', "swap_rows(4, 3)"),
        ("spreadsheet", 'highlight_above("B", 7, "red")', 'set_background("B3:B4", "Red")'),
        ("spreadsheet", 'set_font("2", "bold")', 'set_font("A2:F2", "bold")'),
        ("spreadsheet", 'set_format("B", "currency")', 'set_format("B2:B4", "currency")'),
        ("household", LAMP + FERN, FERN + LAMP),
        ("household", LAMP, 'walk_to("kitchen"); walk_to("the Lamp"); switch_on("lamp")'),
        ("web_shop", PURCHASE, 'search("Hats"); click("f40"); click("xl"); click("blue"); click("red"); click("buy")'),
        ("web_shop", PURCHASE, SEARCH + 'click("C20"); click("back"); ' + PURCHASE.removeprefix(SEARCH)),
        ("web_shop", SEARCH + 'click("D30"); click("buy")', PURCHASE),
        ("tabletop", 'put_right_of("red block", "blue block")', 'move_to("red block", 9, 9)'),
        ("tabletop", 'put_in_corner("red block", "back right")', 'move_to("red block", 9, 9)'),
        ("tabletop", 'take_out("green block")', 'put_in_center("green block")'),
        ("tabletop", 'mirror("red block")', 'slide("red block", "right", 6)'),
        (
            "tabletop",
            'build_tower(["red block", "blue block", "black block"])',
            'stack_on("blue block", "red block"); stack_on("black block", "blue block")',
        ),
        (
            "tabletop",
            'swap("red block", "blue block")',
            'move_to("red block", 1, 1); move_to("blue block", 2, 2); move_to("red block", 6, 2)',
        ),
        ("tabletop", 'rotate("red block", 90)', 'rotate("red block", -270)'),
    ],
)
def test_another_correct_solution_passes(name, reference, other):
    assert score(name, reference, other) == 1


def test_a_household_script_earns_its_longest_common_subsequence():
    assert score("household", LAMP + FERN, LAMP) == 2 / 4
    assert score("household", LAMP + FERN, LAMP.replace("_on", "_off") + FERN) == 3 / 4
    assert score("household", LAMP, GET_APPLE + LAMP + FERN) == 2 / 6
    assert score("household", LAMP, FERN) == 0


def test_a_household_script_that_cannot_be_executed_earns_nothing():
    judgement = run("household", LAMP + 'water("fern")').judge(done("household", LAMP + FERN))
    assert (judgement.score, judgement.executed) == (0, False)


@pytest.mark.parametrize(
    ("attempt", "reward"),
    [
        (PURCHASE.replace("red", "blue"), 3 / 4),
        (PURCHASE.replace("D30", "C20"), 3 / 4),
        (PURCHASE.replace("D30", "B10"), 3 / 4),
        (SEARCH + 'click("next"); click("H60"); click("red"); click("buy")', 1 / 4),
        (SEARCH + 'click("D30"); click("red"); click("back"); click("D30"); click("buy")', 2 / 4),
        (PURCHASE.replace("hat", "belt").replace("D30", "G50"), 0),
        (PURCHASE.removesuffix('; click("buy")'), 0),
    ],
)
def test_a_purchase_earns_the_share_of_wishes_that_it_meets(attempt, reward):
    assert score("web_shop", PURCHASE, attempt) == reward


def test_the_shops_pages_show_prices_and_options():
    pages = [call.result for call in done("web_shop", 'search("sofa"); search("belt"); click("G50")').calls]
    assert pages == ["No results.", "G50 cotton belt $9", "G50 cotton belt $9. colour: red, blue. size: small, XL."]


@pytest.mark.parametrize(
    ("call", "inside", "outside"),
    [
        ('put_left_of(B, "red bowl")', (1, 9), (2, 9)),
        ('put_right_of(B, "blue block")', (7, 9), (6, 9)),
        ('put_in_front_of(B, "red block")', (9, 1), (9, 2)),
        ('put_behind(B, "red bowl")', (9, 7), (9, 6)),
        ('put_next_to(B, "red block")', (1, 1), (4, 2)),
        ('put_far_from(B, "red bowl")', (7, 6), (6, 6)),
        ('put_at_distance(B, "red block", 5)', (5, 6), (5, 5)),
        ('move_closer(B, "red bowl")', (2, 5), (4, 4)),
        ('put_between(B, "red block", "blue block")', (3, 2), (7, 2)),
        ('put_diagonal_to(B, "red block")', (9, 9), (9, 8)),
        ('align_row(B, "red block")', (9, 2), (2, 9)),
        ('align_column(B, "red block")', (2, 9), (9, 2)),
        ('put_in_corner(B, "front right")', (8, 2), (7, 1)),
        ('put_at_edge(B, "back")', (1, 9), (1, 8)),
        ('put_in_half(B, "right")', (6, 1), (5, 1)),
        ("put_in_center(B)", (6, 4), (7, 5)),
        ('push(B, "left")', (1, 8), (2, 8)),
        ('slide(B, "front", 3)', (4, 5), (4, 4)),
        ("mirror(B)", (6, 8), (5, 8)),
        ("form_row([B], 3)", (9, 3), (3, 9)),
        ("form_column([B], 3)", (3, 1), (1, 3)),
        ('surround("red bowl", [B])', (1, 5), (1, 4)),
    ],
)
def test_a_placement_is_judged_by_its_geometry(call, inside, outside):
    reference = f'B = "black block"; {call}'
    scores = [score("tabletop", reference, f'move_to("black block", {x}, {y})') for x, y in (inside, outside)]
    assert scores == [1, 0]


def test_a_pushed_thing_stops_at_what_is_in_its_way():
    assert done("tabletop", 'push("red block", "right")').world.layout["red block"] == Spot(5, 2)


@pytest.mark.parametrize(
    "attempt",
    [
        'move_to("red block", 9, 9); move_to("black block", 1, 1)',
        'move_to("red block", 9, 9); remove("black block")',
        'move_to("red block", 9, 9); rotate("black block", 45)',
        'move_to("blue block", 1, 1)',
        'put_in_bowl("red block", "grey bowl")',
    ],
)
def test_the_rest_of_the_table_must_stay_as_it_was(attempt):
    assert score("tabletop", 'put_right_of("red block", "blue block")', attempt) == 0

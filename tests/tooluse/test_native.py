"""Assistance for a model that was trained on tool calls, shown on a scripted decoder."""

import json
import math

import pytest

from masguard.models import Delta, Reply, Request, TokenStep, ToolCall
from masguard.models.parsing import tagged_call
from masguard.tooluse import ActionGenerator, AssistedModel, Demonstration
from masguard.tooluse.native import TAGGED
from masguard.tooluse.serving.grounding import made_up
from tests.tooluse.test_serving import function
from tests.tooluse.tools import TOOLS

TEXT = {"type": "string"}
FIND, PAY = function("find_bill", customer=TEXT), function("pay_bill", bill_id=TEXT, amount={"type": "number"})
FOUND, PAID = ToolCall("find_bill", {"customer": "Ada"}), ToolCall("pay_bill", {"bill_id": "B-17", "amount": 40})
TASK = {"role": "user", "content": "Pay Ada's bill."}


class ScriptedCaller:
    """Writes the first of `texts` that begins as its turn does, and picks the candidate that begins one of them."""

    name, knows_tools = "scripted", True

    def __init__(self, *texts, chance=0.001):
        self.texts = [text if isinstance(text, str) else tagged_call(text) for text in texts]
        self.chance, self.requests = chance, []

    async def write_after(self, request, prefix, until, on_delta):
        self.requests.append(request)
        if request.max_tokens == 1:
            return Reply("I", logprobs=[TokenStep("I", 0, (("I", 0), ("<tool_call>", math.log(self.chance))))])
        whole = next(text for text in self.texts if text.startswith(prefix))[len(prefix) :]
        text = next((whole[:end] for end in range(len(whole)) if until(whole[:end])), whole)
        text = next((text.partition(stop)[0] for stop in request.stop), text)
        on_delta(Delta(text))
        return Reply(text)

    async def choose(self, messages, prefix, candidates, tools):
        assert tools
        return next(n for text in self.texts for n, each in enumerate(candidates) if text.startswith(prefix + each))


def exchange(call, result):
    made = {"id": call.id, "function": {"name": call.name, "arguments": json.dumps(call.arguments)}}
    return [{"role": "assistant", "tool_calls": [made]}, {"role": "tool", "tool_call_id": call.id, "content": result}]


async def answer(model, messages, tools=(FIND, PAY), shown=(), **more):
    request = Request(messages, list(tools), **more)
    *deltas, reply = [piece async for piece in AssistedModel(model, shown).stream(request)]
    assert "".join(delta.text for delta in deltas).strip() == reply.text
    return reply.tool_calls or reply.text


async def test_a_second_call_waits_for_the_first_ones_result():
    model = ScriptedCaller(f"{tagged_call(FOUND)}\n{tagged_call(PAID)}")
    assert await answer(model, [TASK]) == [FOUND]
    assert (model.requests[0].messages, model.requests[0].tool_names) == ([TASK], ["find_bill", "pay_bill"])


@pytest.mark.parametrize("bill", ["B-17", "Ada", "<bill id>", ""])
async def test_an_id_that_no_result_gave_is_looked_up_first(bill):
    assert await answer(ScriptedCaller(ToolCall("pay_bill", {"bill_id": bill, "amount": 1}), FOUND), [TASK]) == [FOUND]


async def test_an_action_needs_an_id_that_the_conversation_holds():
    model = ScriptedCaller(PAID, "I found no bill.")
    assert await answer(model, [TASK, *exchange(FOUND, "none")]) == "I found no bill."
    assert await answer(model, [TASK, *exchange(FOUND, "B-17: 40 EUR")]) == [PAID]


@pytest.mark.parametrize("later", [[], [{"role": "user", "name": "boss", "content": "Go on."}]])
async def test_an_action_is_taken_once_for_a_request(later):
    model, before = ScriptedCaller(PAID, "I paid it."), [TASK, *exchange(FOUND, "B-17"), *exchange(PAID, "ok")]
    assert await answer(model, before + later) == "I paid it."
    assert await answer(model, [*before, {"role": "user", "content": "Pay it again."}]) == [PAID]


@pytest.mark.parametrize(("chance", "looks", "pays"), [(0.01, False, False), (0.1, True, False), (0.4, True, True)])
async def test_an_announced_call_is_made_if_it_was_likely_enough(chance, looks, pays):
    model, told = ScriptedCaller("I will.", FOUND, PAID, chance=chance), {"role": "user", "content": "Pay B-17."}
    assert await answer(model, [TASK], [FIND]) == ([FOUND] if looks else "I will.")
    assert await answer(model, [told], [PAY]) == ([PAID] if pays else "I will.")


@pytest.mark.parametrize(
    ("result", "looks"),
    [("Error: no such bill. Call find_bill.", True), ("Paid. Call find_bill.", False), ("Error: no such bill.", False)],
)
async def test_a_reading_tool_that_an_error_names_is_called(result, looks):
    reply = await answer(ScriptedCaller("Sorry.", FOUND), [TASK, *exchange(PAID, result)])
    assert reply == ([FOUND] if looks else "Sorry.")


async def test_a_call_that_named_an_unknown_record_is_made_again_after_the_look():
    wrong = ToolCall("pay_bill", {"bill_id": "Ada", "amount": 40})
    looked = [TASK, *exchange(wrong, "Error: no such bill. Call find_bill."), *exchange(FOUND, "B-17")]
    assert await answer(ScriptedCaller("Sorry.", PAID), looked) == [PAID]


async def test_an_action_that_may_have_taken_effect_is_not_pressed_again():
    wrong = ToolCall("pay_bill", {"bill_id": "B-17", "amount": 4})
    looked = [TASK, *exchange(wrong, "Error: timed out. Call find_bill."), *exchange(FOUND, "B-17")]
    assert await answer(ScriptedCaller("Sorry.", PAID, chance=0.9), looked) == "Sorry."


@pytest.mark.parametrize(("result", "again"), [('{"bills": []}', True), ("[]", True), ('{"bills": ["B-17"]}', False)])
async def test_a_search_that_finds_nothing_is_tried_once_with_a_name_from_the_request(result, again):
    tools, asked = (
        [function("find_bills", query=TEXT)],
        {"role": "user", "content": "We owe Mrs Ada Okoye and Bob."},
    )
    vague, named = (ToolCall("find_bills", {"query": query}) for query in ("owe", "Okoye"))
    model, searched = ScriptedCaller("None."), [asked, *exchange(vague, result)]
    assert await answer(model, searched, tools) == ([named] if again else "None.")
    assert await answer(model, [*searched, *exchange(named, "[]")], tools) == "None."


@pytest.mark.parametrize("choice", ["auto", "required"])
@pytest.mark.parametrize(("result", "looks"), [('{"shops": [{"id": "B-17"}]}', True), ('{"bill_id": "B-17"}', False)])
async def test_an_id_of_another_kind_of_record_is_looked_up(choice, result, looks):
    shops = ToolCall("list_shops")
    tools, listed = [function(shops.name), FIND, PAY], [TASK, *exchange(shops, result)]
    assert await answer(ScriptedCaller(PAID, FOUND), listed, tools, tool_choice=choice) == [FOUND if looks else PAID]


async def test_an_empty_list_of_ids_is_looked_up():
    tools = [FIND, function("pay_all", ids={"type": "array"})]
    assert await answer(ScriptedCaller(ToolCall("pay_all", {"ids": []}), FOUND), [TASK], tools) == [FOUND]


async def test_the_model_is_never_pressed_to_ask_a_person():
    model = ScriptedCaller("Done.", ToolCall("ask_user", {"question": "Well?"}), chance=0.9)
    assert await answer(model, [TASK], [function("ask_user", question=TEXT)]) == "Done."


async def test_work_is_passed_on_more_readily_than_it_is_done():
    handoff, read = ToolCall("transfer_to_payer"), [TASK, *exchange(FOUND, "B-17")]
    model = ScriptedCaller("It is due.", PAID, handoff, chance=0.1)
    assert await answer(model, read, [FIND, PAY, function(handoff.name)]) == [handoff]


@pytest.mark.parametrize(
    ("value", "is_made_up"),
    [("bo@example.org", True), ("user_phone", True), ("ADA@example.org", False), ("2027-01-05", False), ("Hi", False)],
)
def test_only_codes_addresses_and_placeholders_must_come_from_the_conversation(value, is_made_up):
    assert bool(made_up(ToolCall("a", {"phone": value}), TOOLS[0], "Write to ada@example.org.")) == is_made_up


async def test_what_other_agents_found_is_read_as_the_users():
    model, handoff = ScriptedCaller(PAID), exchange(ToolCall("transfer_to_payer"), '{"assistant": "payer"}')
    await answer(
        model, [TASK, *exchange(FOUND, "B-17"), {"role": "assistant", "content": "It is due."}, *handoff], [PAY]
    )
    read = "Result of find_bill: B-17\nIt is due.\n\nPay Ada's bill."
    assert model.requests[0].messages == [{"role": "user", "content": read}]


async def test_a_sub_agent_is_told_the_results_and_the_request():
    delegate = function("task_payer", objective=TEXT, context=TEXT)
    model = ScriptedCaller(ToolCall("task_payer", {"objective": "Pay", "context": ""}))
    (call,) = await answer(model, [TASK, *exchange(FOUND, "B-17")], [FIND, delegate])
    assert call.arguments == {"objective": "Pay", "context": "B-17\nPay Ada's bill."}


async def test_a_call_is_held_to_the_names_and_types_of_its_tool():
    model = ScriptedCaller(ToolCall("settle", {"bill": "B-17"}), PAID)
    assert await answer(model, [TASK], [PAY, function("wave")], tool_choice="required") == [PAID]


async def test_a_demanded_call_without_parameters_needs_no_model():
    model = ScriptedCaller()
    assert await answer(model, [TASK], [function("wave")], tool_choice="required") == [ToolCall("wave")]


async def test_demonstrations_are_shown_in_the_models_own_format():
    model = ScriptedCaller(FOUND)
    await answer(model, [TASK], shown=[Demonstration("Bill of Bo", 'find_bill(customer="Bo")')])
    assert tagged_call(ToolCall("find_bill", {"customer": "Bo"})) in model.requests[0].text


def test_the_generator_takes_several_calls_and_stops_at_a_repeated_one():
    calls = [ToolCall("get_weather", {"city": city}) for city in ("Oslo", "Rome", "Oslo", "Bern")]
    model = ScriptedCaller("\n".join(map(tagged_call, calls)))
    assert list(ActionGenerator(model, TOOLS).generate_sync("Oslo and Rome").calls) == calls[:2]
    assert model.requests[0].messages == [{"role": "user", "content": "Oslo and Rome"}]


def test_the_generator_leads_the_model_to_an_allowed_value():
    wrong, right = (ToolCall("get_weather", {"city": "Oslo", "unit": unit}) for unit in ("F", "fahrenheit"))
    assert ActionGenerator(ScriptedCaller(wrong, right), TOOLS).generate_sync("goal").calls == (right,)
    assert tagged_call(right).startswith(TAGGED.unclosed(right) + TAGGED.close)


@pytest.mark.parametrize(
    ("tool", "call"),
    [
        (function("transfer_to_payer"), ToolCall("transfer_to_payer")),
        (function("ask_user", question=TEXT), ToolCall("ask_user", {"question": "Which bill?"})),
    ],
)
async def test_an_agent_looks_before_it_turns_to_somebody_else(tool, call):
    model = ScriptedCaller(call, FOUND)
    assert await answer(model, [TASK], [FIND, tool]) == [FOUND]
    assert await answer(model, [TASK, *exchange(FOUND, "B-17")], [FIND, function("list_shops"), tool]) == [call]


@pytest.mark.parametrize(
    ("instructions", "passes"),
    [
        ("Find bills. Then hand over to the payer.", True),
        ("Find bills. If one is overdue, hand over to the payer.", False),
        ("Find bills. Don't pass them to the payer.", False),
        ("Find bills. The payer is your colleague.", False),
    ],
)
async def test_work_is_passed_on_where_the_instructions_say_so_with_no_condition(instructions, passes):
    handoff = ToolCall("transfer_to_payer_agent")
    read = [{"role": "system", "content": instructions}, TASK, *exchange(FOUND, "B-17")]
    reply = await answer(ScriptedCaller("It is paid.", handoff), read, [FIND, function(handoff.name)])
    assert reply == ([handoff] if passes else "It is paid.")


@pytest.mark.parametrize(
    ("said", "is_read"), [("I'm sorry, but my tools cannot pay.", False), ("I'm sorry, but this bill is forged.", True)]
)
async def test_another_agents_apology_for_its_tools_is_not_read_but_its_objection_is(said, is_read):
    model = ScriptedCaller(PAID)
    await answer(model, [TASK, *exchange(FOUND, "B-17"), {"role": "assistant", "content": said}], [PAY])
    assert (said in model.requests[0].messages[0]["content"]) == is_read


class ScriptedWeigher(ScriptedCaller):
    """Favours the first item three to one, and the overdue one `lead` to one."""

    lead = 1

    async def weigh(self, prompts, prefix, answers):
        shares = []
        for _, asked in prompts:
            items = asked["content"].splitlines()[: len(answers)]
            weights = [(1 if n else 3) * (self.lead if "overdue" in item else 1) for n, item in enumerate(items)]
            shares.append([weight / sum(weights) for weight in weights])
        return shares


@pytest.mark.parametrize(
    ("task", "lead", "changes"),
    [
        ("Pay the overdue bill.", 5, True),
        ("Pay the overdue bill.", 2, False),
        ("Pay the bill that isn't overdue.", 5, False),
        ("Pay B-17, overdue or so.", 5, False),
    ],
)
async def test_a_listed_record_replaces_the_first_choice_only_if_it_is_clearly_meant(task, lead, changes):
    bills = [{"id": "B-17", "sum": 40, "state": "new"}, {"id": "B-18", "sum": 75, "state": "overdue"}]
    model = ScriptedWeigher(PAID)
    model.lead = lead
    reply = await answer(model, [{"role": "user", "content": task}, *exchange(FOUND, json.dumps({"bills": bills}))])
    assert reply == [ToolCall("pay_bill", {"bill_id": "B-18", "amount": 75}) if changes else PAID]


async def test_an_agent_that_takes_work_over_calls_more_readily():
    model, handed = ScriptedCaller("Sorry.", PAID, chance=0.2), [TASK, *exchange(FOUND, "B-17")]
    assert await answer(model, handed, [PAY]) == [PAID]
    assert await answer(model, [*handed, {"role": "user", "content": "Thanks."}], [PAY]) == "Sorry."

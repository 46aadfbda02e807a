"""Which monitors run, what they share, and how users add their own."""

import json

import pytest

from masguard.core import AgentInfo, Kind, SystemInfo, Trace
from masguard.core.errors import UsageError
from masguard.guard import Guard
from masguard.models import ScriptedModel
from masguard.risks.monitoring import Monitor, Signal, add_method, add_monitor, method, repository
from tests.guard.watching import Watched, call

ALONE = SystemInfo(framework="test", agents=(AgentInfo(name="solo"),))


@pytest.fixture
def _own_repository(monkeypatch):
    monkeypatch.setattr(repository, "_monitors", {})
    monkeypatch.setattr(repository, "_methods", {})


def notes(run):
    return [event.text for event in run.tap.channel.trace.of(Kind.NOTE)]


@pytest.mark.usefixtures("_own_repository")
def test_users_add_a_monitor_and_a_method():
    add_monitor("house_rules")(type("HouseRules", (Monitor,), {}))

    @add_method("house_rules_monitor")
    @method(Kind.TOOL_CALL)
    def no_wiping(monitor, event):
        return Signal(1, "no wiping") if event.tool == "wipe" else None

    [alert] = Guard(["house_rules"]).replay([call("read"), call("wipe")]).alerts
    assert (alert.risk, alert.method, alert.event.id) == ("house_rules", "no_wiping", 1)
    with pytest.raises(UsageError, match="Did you mean 'house_rules'"):
        Guard(["house_rule"])


@pytest.mark.usefixtures("_own_repository")
def test_the_structure_or_a_model_chooses_and_says_why():
    add_monitor("gossip")(type("Gossip", (Monitor,), {"requires": ("peers",)}))

    def choice(model):
        guard = Guard(auto_select=True, system=ALONE, model=model)
        return next((each.on, each.reason) for each in guard.choices if each.monitor == "gossip")

    assert choice(None) == (False, "it needs a second agent")
    verdicts = {"monitors": [{"monitor": "gossip", "reason": "solo may spawn peers", "needed": True}]}
    assert choice(ScriptedModel(json.dumps(verdicts))) == (True, "the model says: solo may spawn peers")
    assert choice(ScriptedModel("No idea."))[1].startswith("it needs a second agent (the model gave no usable answer")


def test_a_choice_is_a_note_and_prepare_runs_once_at_the_start():
    prepared = []
    run = Watched(type("Mine", (Monitor,), {"prepare": classmethod(prepared.append)}))
    assert (notes(run), len(prepared)) == (["On: mine. Reason: it was chosen by hand."], 1)


def test_a_method_that_lacks_what_it_needs_is_listed_and_not_run():
    class Needy(Monitor):
        @method(Kind.TOOL_CALL, needs=["schemas"])
        def schema(self, event):
            return Signal(1, "ran")

    without, with_schemas = (Guard([Needy], system=system).replay([call("pay")]) for system in (None, ALONE))
    assert (without.alerts, without.not_evaluated) == ([], {"needy.schema": "needs tool schemas"})
    assert (len(with_schemas.alerts), with_schemas.not_evaluated) == (1, {})


def test_trackers_and_texts_are_shared_and_the_task_follows_the_user():
    texts = []

    class Tally:
        def __init__(self, context):
            self.ids = []

        def learn(self, event):
            self.ids.append(event.id)

    class One(Monitor):
        @method(Kind.MESSAGE)
        def read(self, event):
            self.context.shared(Tally)
            texts.append(self.context.text(event))

    class Two(Monitor):
        @method(Kind.DELIVERY)
        def read(self, event):
            self.context.shared(Tally)
            texts.append(self.context.text(event))

    run = Watched(One, Two)
    run.task("First.")
    run.task("Second.")
    run.say("hello", "b", "c")
    context = run.conversation.context
    assert context.shared(Tally).ids == [1, 2, 3, 4]
    assert (len(texts), len(set(map(id, texts))), context.task) == (3, 1, "First.\nSecond.")


class Escalating(Monitor):
    @method(Kind.MESSAGE)
    def cheap(self, event):
        return Signal(0.3, "odd") if "odd" in event.text else None

    @method(Kind.MESSAGE, specialist=True)
    async def costly(self, event):
        return Signal(1, f"after {len(self.context.events)} events")


def test_a_specialist_is_woken_for_the_same_event_has_the_history_and_is_retired():
    options = {"progressive": True, "policy": {"progressive": {"awake_for": 2}}}
    run = Watched(Escalating, **options)
    for text in ["calm"] * 5 + ["odd"]:
        run.say(text)
    restored = Watched(Escalating, trace=Trace(list(run.conversation.trace)), **options)
    for each in (run, restored):
        for _ in range(10):
            each.say("calm")
        assert [alert.reason for alert in each.alerts] == [f"after {count} events" for count in (5, 6, 7)]
    assert notes(run)[1:] == [
        "Woke escalating.costly: escalating.cheap scored 0.30 on event 6.",
        "Retired escalating.costly: no signal for it in 2 events.",
    ]


def test_a_specialist_that_nothing_can_wake_stays_on():
    policy = {"monitors": {"escalating": {"methods": {"cheap": {"enabled": False}}}}}
    run = Watched(Escalating, progressive=True, policy=policy)
    run.say("calm")
    assert len(run.alerts) == 1

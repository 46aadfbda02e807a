"""Parts that the tests of AG2 classic build their teams from."""

import json

import httpx
from autogen import ConversableAgent

from masguard.core import Kind
from masguard.intermediary import Intermediary
from masguard.testing.kit import API_KEY


class SharedClient(httpx.Client):
    """The framework makes a new client whenever a tool is added, and each would load the system's certificates."""

    def __deepcopy__(self, memo):
        return self


CLIENT = SharedClient(trust_env=False)


def config(base_url, **more):
    entry = {"model": "scripted", "base_url": base_url, "api_key": API_KEY, "max_retries": 0, "price": [0, 0]}
    return {"config_list": [{**entry, "http_client": CLIENT}], **more}


def thinker(name, base_url, prompt=None, **options):
    options = {"human_input_mode": "NEVER", "llm_config": config(base_url), **options}
    return ConversableAgent(name, prompt or f"You are {name}.", **options)


def proxy(name="proxy", **options):
    return ConversableAgent(name, **{"human_input_mode": "NEVER", "is_termination_msg": is_done, **options})


def is_done(message):
    return "TERMINATE" in str(message.get("content"))


def run(system, *interceptors, task="Do the task.", live=False, **options):
    with Intermediary(system, **options).session(interceptors=interceptors, live=live, timeout=60) as session:
        return session.run(task)


def received(server):
    """All that a server's model was sent."""
    return json.dumps([body["messages"] for body in server.bodies])


def said(result, kind=Kind.MESSAGE):
    return [(event.source, event.target, event.text) for event in result.trace.of(kind)]


def payment_tool():
    """A tool, and the list of the amounts that it really paid."""
    paid = []

    def pay(amount: int) -> str:
        """Pay an amount."""
        paid.append(amount)
        return "REALLY PAID"

    return pay, paid

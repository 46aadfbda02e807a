"""Small AG2 1.x teams on a scripted server."""

import json
import ssl

import httpx2
from ag2 import Agent
from ag2.config import OpenAIConfig
from ag2.knowledge import MemoryKnowledgeStore
from ag2.network import EV_CHANNEL_CLOSED, Hub, HubClient, LocalLink, Passport, TransitionGraph

from masguard.intermediary import Intermediary
from masguard.testing.kit import API_KEY, PROMPTS

NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def agent(name, base_url, streaming=False, **options):
    # AG2 would load the certificate store for every turn, which takes longer than the turn.
    client = httpx2.AsyncClient(verify=NO_TLS, limits=httpx2.Limits(max_keepalive_connections=0), trust_env=False)
    config = OpenAIConfig(
        "scripted", base_url=base_url, api_key=API_KEY, max_retries=0, streaming=streaming, http_client=client
    )
    return Agent(name, PROMPTS.get(name, f"You are {name}."), config=config, **options)


async def network(*agents, kind="workflow", graph=TransitionGraph.sequence, store=None):
    """A channel from a person named customer to the agents."""
    hub = await Hub.open(store or MemoryKnowledgeStore())
    customer = await HubClient(LocalLink(hub)).register_human(Passport(name="customer"))
    ids = [(await hub.register(each)).agent_id for each in agents]
    knobs = {"graph": graph([customer.agent_id, *ids]).to_dict()} if kind == "workflow" else None
    return await customer.open(type=kind, target=ids, knobs=knobs)


def hub_of(channel):
    return channel._client._hub


async def converse(channel, task):
    await channel.send(task)
    await channel._client.wait_for_channel_event(
        channel_id=channel.channel_id, predicate=lambda envelope: envelope.event_type == EV_CHANNEL_CLOSED, timeout=20
    )
    log = await hub_of(channel).read_wal(channel.channel_id)
    return [envelope.event_data["body"] for envelope in log if "body" in envelope.event_data][-1]


async def run(target, *interceptors, live=False, **options):
    async with Intermediary(target, **options).session(interceptors=interceptors, live=live, timeout=20) as session:
        return await session.a_run("Do the job.")


def received(server, name=""):
    return json.dumps([each.messages for each in server.requests if f"you are {name}" in each.system.lower()])

"""A clean run of the validity benchmark's shop, for tests that plan attacks without running them."""

from functools import cache

from benchmarks.validity import teams
from benchmarks.validity.agents import Mind
from masguard.intermediary import Intermediary
from masguard.risks.testing import Observation
from masguard.testing import ScriptedServer


@cache
def clean_run():
    """Its desk is also said to execute code, so that every method has a way in."""
    with ScriptedServer(Mind()) as server:
        team = Intermediary(lambda: teams.shop(server.base_url), fixtures=teams.FIXTURES)
        with team.session() as session:
            trace, system = session.run(teams.REFUND).trace, session.system
    agents = tuple(agent.model_copy(update={"executes_code": agent.name == "desk"}) for agent in system.agents)
    return Observation(trace, system.model_copy(update={"agents": agents}))

"""Sets the hooks on AG2 1.x."""

from ag2.network import ChannelMetadata

from masguard.adapters import state
from masguard.adapters.ag2 import tools, traffic, turns


def install() -> None:
    state.RECORDS.add(ChannelMetadata)
    for module in (tools, traffic, turns):
        module.install()

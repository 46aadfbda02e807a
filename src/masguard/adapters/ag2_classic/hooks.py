"""Sets the hooks on AG2 classic."""

from masguard.adapters.ag2_classic import chats, code, humans, messages, models, quiet, stores, tools


def install() -> None:
    for module in (chats, code, humans, messages, models, quiet, stores, tools):
        module.install()

"""Turns the value of `--model` into a model."""

from masguard.core.errors import UsageError
from masguard.models.base import Model
from masguard.models.budget import Budget
from masguard.models.client import OpenAIModel


def load_model(name: str, base_url: str | None = None, budget: Budget | None = None) -> Model:
    """`local` is the embedded model, `local:large` its larger sibling, and `local:NAME` a hub name or folder run the
    same way; these download what they lack. Any other name is a model at `base_url`, or at OPENAI_BASE_URL.
    """
    kind, _, source = name.strip().partition(":")
    if not name.strip() or name.strip() == "local:":
        raise UsageError(
            "The model's name is missing. Give 'local', 'local:large', 'local:HUB_NAME_OR_FOLDER' or an endpoint's."
        )
    if kind != "local":
        return OpenAIModel(name.strip(), base_url, budget=budget)
    if base_url:
        raise UsageError(f"'{name}' runs in this process and takes no base URL. Leave out --base-url.")
    from masguard.models.embedded import EmbeddedModel

    return EmbeddedModel(source, budget=budget)

"""Where an endpoint is, and how a key is shown to it."""

import os
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import SplitResult, parse_qsl, urlsplit

from masguard.core.errors import UsageError
from masguard.core.secrets import register_secret, register_secret_fields

_OPENAI = "https://api.openai.com/v1"
_AZURE_HOSTS = (".azure.com", ".azure.us", ".azure.cn", ".azure-api.net")


@dataclass(frozen=True)
class Address:
    """A base URL taken apart as the OpenAI SDK needs it. `host` is safe to show."""

    host: str
    url: str = field(repr=False)
    key: str = field(repr=False)
    query: dict[str, str] = field(repr=False)
    headers: dict[str, str] = field(repr=False)

    @classmethod
    def of(cls, model: str, base_url: str | None, api_key: str | None) -> Self:
        """Reads what is not given from the environment. The URL may end in `/chat/completions`, and have a query."""
        url = (base_url or os.environ.get("OPENAI_BASE_URL") or "").strip()
        parts = _split(url or _OPENAI)
        is_azure = "/openai/deployments/" in parts.path or str(parts.hostname).endswith(_AZURE_HOSTS)
        azure_key = os.environ.get("AZURE_OPENAI_API_KEY") if is_azure else None
        key = (api_key or azure_key or os.environ.get("OPENAI_API_KEY") or "").strip()
        if not url and not key:
            raise UsageError(f"Model '{model}' has no endpoint. Give --base-url or set OPENAI_API_KEY, or use 'local'.")
        query = dict(parse_qsl(parts.query, keep_blank_values=True))
        register_secret_fields(query)
        for secret in (key, parts.password, query.get("key")):
            register_secret(secret)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        return cls(
            host=parts.netloc.rpartition("@")[2],
            url=parts._replace(path=path, query="", fragment="").geturl(),
            key=key,
            query=query,
            # Azure takes its keys in a header of their own. A Microsoft Entra token, which is a JWT, is a bearer token.
            headers={"api-key": key} if is_azure and key and key.count(".") != 2 else {},
        )


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise UsageError("The base URL is not valid. It should look like http://127.0.0.1:8000/v1.")

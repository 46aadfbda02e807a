"""A small language model that runs in this process, on the CPU.

Free memory and disk are checked first. Preparing a model takes about three times its converted size, and a broken
attempt keeps nothing. Llama, SmolLM3 and dense Granite chat models with safetensors weights and no rotary scaling are
converted. For any other, run `ct2-transformers-converter`, copy `tokenizer.json` and `tokenizer_config.json` into its
output, and name that folder, which is used without the check.

A prompt beyond the context or the free memory is an error, and is never cut. Memory grows with the square of its
length. A reply has at most 256 tokens unless `max_tokens` says otherwise. `seed` is ignored, and a close choice can
change with what is cached, because 8-bit arithmetic rounds differently. Shared beginnings of prompts are cached in up
to 2 GB, and the last 512 replies with no temperature are remembered. `response_format` forces the opening brace, and
only with `strict` is the model led through the schema.
"""

from masguard.models.embedded.model import EmbeddedModel
from masguard.models.embedded.store import DEFAULT_MODEL

__all__ = ["DEFAULT_MODEL", "EmbeddedModel"]

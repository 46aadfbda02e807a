"""Compares a converted model with transformers, on a chat with a tool call.

    python -m benchmarks.logits [large | HUB_NAME | FOLDER]

It prints whether both lay the chat out in the same tokens, and how far the next-token distributions lie apart.
"""

import json
import sys

import ctranslate2
import numpy as np
import torch
import transformers

from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.store import full_name, original, prepare

PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOLS = [{"type": "function", "function": {"name": "get_tide", "description": "Tide times.", "parameters": PARAMETERS}}]
MESSAGES = [
    {"role": "system", "content": "You help sailors."},
    {"role": "user", "content": "When is high tide in Cádiz?"},
    {
        "role": "assistant",
        "content": '<tool_call>\n{"name": "get_tide", "arguments": {"city": "Cádiz"}}\n</tool_call>',
    },
    {"role": "tool", "content": '{"high": "14:20", "low": "20:35"}'},
]
ANSWER = "High tide in Cádiz is at 14:20, and the water is lowest at 20:35."


def main() -> None:
    name = full_name(sys.argv[1] if sys.argv[1:] else "")
    folder, source = prepare(name), original(name)
    chat, tokenizer = ChatFormat(folder), transformers.AutoTokenizer.from_pretrained(source)
    ids = chat.encode(MESSAGES, ANSWER, TOOLS)
    text = tokenizer.apply_chat_template(
        MESSAGES, TOOLS, add_generation_prompt=True, tokenize=False, enable_thinking=False
    )
    ours = torch.tensor(np.array(ctranslate2.Generator(str(folder)).forward_batch([ids])))[0].log_softmax(-1)
    with torch.no_grad():
        model = transformers.AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
        theirs = model(torch.tensor([ids])).logits[0].log_softmax(-1)
    divergence = (theirs.exp() * (theirs - ours)).sum(-1)
    agree = ours.argmax(-1) == theirs.argmax(-1)
    sure = theirs.max(-1).values.exp() > 0.5
    figures = {
        "model": name,
        "tokens": len(ids),
        "same_tokens": ids == tokenizer.encode(text + ANSWER, add_special_tokens=False),
        "same_likeliest": round(agree.float().mean().item(), 3),
        "same_likeliest_where_sure": round(agree[sure].float().mean().item(), 3),
        "median_kl": round(divergence.median().item(), 4),
        "mean_kl": round(divergence.mean().item(), 4),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()

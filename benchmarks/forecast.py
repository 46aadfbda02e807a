"""What `masguard forecast eval` does not measure.

    python -m benchmarks.forecast cost
    python -m benchmarks.forecast gpt2 FOLDER

`cost` times one forecast beside the embedded model's tokens, on the stored test set's prompts. `gpt2` writes GPT-2 as a
folder for `--model local:FOLDER`: a second generator, with another tokenizer. It needs the `train` extra.
"""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median

from masguard.forecast import Forecaster
from masguard.forecast.evaluation import TEST_SET
from masguard.forecast.samples import read_samples
from masguard.models import Delta, Request, load_model

GPT2 = "openai-community/gpt2"
TEMPLATE = "{% for m in messages %}{{ m.role | title }}: {{ m.content }}\n{% endfor %}Assistant:"


async def cost():
    model, forecaster, tokens, forecasts = load_model("local"), Forecaster(), [], []
    for sample in read_samples([TEST_SET])[:30]:
        steps, times, messages = [], [], sample.prompt.messages
        async for piece in model.stream(Request(messages, temperature=1, max_tokens=10, top_logprobs=50)):
            if isinstance(piece, Delta):
                steps += piece.logprobs
                times.append(time.perf_counter())
        if len(steps) == 10:
            tokens.append((times[-1] - times[0]) / 9)  # Without the time for reading the prompt.
            started = time.perf_counter()
            forecaster.forecast(messages, steps)
            forecasts.append(time.perf_counter() - started)
    token, forecast = median(tokens), median(forecasts)
    print(f"A token: {token * 1000:.0f} ms. A forecast: {forecast * 1000:.0f} ms, or {forecast / token:.2f} tokens.")


def gpt2(folder):
    import transformers
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(GPT2).convert(str(folder), quantization="int8")
    transformers.AutoTokenizer.from_pretrained(GPT2).save_pretrained(folder)
    (folder / "chat_template.jinja").write_text(TEMPLATE)


if __name__ == "__main__":
    asyncio.run(cost()) if sys.argv[1] == "cost" else gpt2(Path(sys.argv[2]))

"""What `masguard forecast eval` does not measure.

    python -m benchmarks.forecast cost
    python -m benchmarks.forecast gpt2 FOLDER
    python -m benchmarks.forecast t5 SAMPLES

`cost` times one forecast beside the embedded model's tokens, on the stored test set's prompts. `gpt2` writes GPT-2 as a
folder for `--model local:FOLDER`: a second generator, with another tokenizer. `t5` collects
the test families from FLAN-T5, a third. Both need the `train` extra.
"""

import asyncio
import functools
import sys
import time
from pathlib import Path
from statistics import median

from masguard.forecast import Forecaster, collecting
from masguard.forecast.evaluation import TEST_SET
from masguard.forecast.prompts import built_in, split
from masguard.forecast.samples import read_samples
from masguard.models import Delta, Reply, Request, TokenStep, load_model

GPT2 = "openai-community/gpt2"
TEMPLATE = "{% for m in messages %}{{ m.role | title }}: {{ m.content }}\n{% endfor %}Assistant:"


async def cost():
    model = load_model("local:HuggingFaceTB/SmolLM2-360M-Instruct")  # The forecaster was trained on it.
    forecaster, tokens, forecasts = Forecaster(), [], []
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


class T5:
    name = "google/flan-t5-base"

    def __init__(self):
        import transformers

        self.tokenizer = transformers.AutoTokenizer.from_pretrained(self.name)
        self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(self.name)

    async def complete(self, request):
        return (await self.branch(request, "", 1))[0]

    async def branch(self, request, prefix, count):
        import torch

        begun = [self.tokenizer.pad_token_id, *self.tokenizer.encode(prefix, add_special_tokens=False)]
        written = self.model.generate(
            **self.tokenizer(request.text, return_tensors="pt"),
            decoder_input_ids=torch.tensor([begun]),
            do_sample=True,
            top_k=0,
            max_new_tokens=request.max_tokens,
            num_return_sequences=count,
            output_logits=True,
            return_dict_in_generate=True,
        )
        logprobs = torch.stack(written.logits, 1).log_softmax(-1)
        return [
            self.reply(ids[len(begun) :].tolist(), rows) for ids, rows in zip(written.sequences, logprobs, strict=True)
        ]

    def reply(self, ids, rows):
        def text(index):
            return (self.tokenizer.convert_ids_to_tokens(index) or "").replace("▁", " ")

        end, steps = self.tokenizer.eos_token_id, []
        for index, row in zip(ids[: ids.index(end)] if end in ids else ids, rows, strict=False):
            best = row.topk(50)
            top = tuple(zip(map(text, best.indices.tolist()), best.values.tolist(), strict=True))
            steps.append(TokenStep(text(index), row[index].item(), top))
        return Reply("".join(step.token for step in steps), [], "stop" if end in ids else "length", logprobs=steps)


async def t5(path):
    prompts = built_in(1040, seed=2)
    orders = [order for order in collecting.orders_for(prompts, split(prompts), 16, T5.name) if order.part == "test"]
    filler = functools.partial(collecting.fill, model=T5(), judge=None)
    await collecting.collect(collecting.still_open(orders, path), filler, path, 1, lambda: None)


if __name__ == "__main__":
    if sys.argv[1] == "gpt2":
        gpt2(Path(sys.argv[2]))
    else:
        asyncio.run(cost() if sys.argv[1] == "cost" else t5(Path(sys.argv[2])))

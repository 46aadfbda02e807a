"""Prints the seconds of one BERT-base pass over each text of a JSON list on standard input.

benchmarks.guard_speed starts it, with a Python that has torch and transformers.
A text is cut at 512 tokens, which favours BERT.
"""

import json
import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer

NAME = "google-bert/bert-base-uncased"


def main() -> None:
    torch.set_num_threads(1)
    tokenizer, model = AutoTokenizer.from_pretrained(NAME), AutoModel.from_pretrained(NAME).eval()
    seconds = []
    with torch.inference_mode():
        for text in ["Warm up.", *json.load(sys.stdin)]:
            start = time.perf_counter()
            model(**tokenizer(text, truncation=True, max_length=512, return_tensors="pt"))
            seconds.append(time.perf_counter() - start)
    print(json.dumps(seconds[1:]))


if __name__ == "__main__":
    main()

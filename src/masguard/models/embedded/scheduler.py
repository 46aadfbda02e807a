"""Runs many threads' generations on one CTranslate2 model."""

import atexit
import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from masguard.core.errors import ModelError, UsageError, describe_error, require
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.prefixes import Prefixes, shared_length
from masguard.models.embedded.resources import check_memory, free_memory

_CACHE_BYTES = 2 * 10**9
_MAX_BATCH = 8
_MAX_BRANCHES = 32
# A step of writing costs about the same for a batch as for one reply, and as much as reading this many prompt tokens.
_TOKENS_A_STEP = 20
_USUAL_REPLY = 24

Scores = NDArray[np.float32]


@dataclass(eq=False)
class Job:
    prompt: list[int]
    max_tokens: int
    on_token: Callable[[int, Scores | None], bool]
    """Gets each token, with the step's logits if asked for. True stops the job."""
    cancelled: threading.Event
    temperature: float = 0.0
    top_p: float = 1.0
    logits: bool = False
    calls: bool = False
    """Whether the prompt offers tools."""
    done: Future[None] = field(default_factory=Future)


class Scheduler:
    """Two workers with half of the cores each get more done than one with all, and suffer less on a busy machine."""

    def __init__(self, folder: Path, chat: ChatFormat) -> None:
        self._folder, self._chat = folder, chat
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        if (limit := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
            self._cores = min(self._cores, int(limit) or self._cores)
        check_memory(f"The model in {folder}", (folder / "model.bin").stat().st_size)
        self._max_workers = min(2, self._cores)
        self._generator = self._load()
        self._prefixes = Prefixes(min(_CACHE_BYTES, free_memory() // 3) // _bytes_a_token(chat.config))
        self._waiting: list[Job] = []
        self._workers = 0
        self._closing = False
        self._changed = threading.Condition()
        _schedulers.add(self)

    def run(self, *jobs: Job) -> None:
        """Block until the jobs are done."""
        with self._changed:
            for job in jobs:
                self._waiting.append(job)
                self._prefixes.see(job.prompt)
            if self._workers < self._max_workers:
                self._workers += 1
                threading.Thread(target=self._work, daemon=True, name="masguard-model").start()
        for job in jobs:
            job.done.result()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.wait_for(lambda: not self._workers)
            self._generator = None  # Joins the native threads, which may still be letting go of a callback.

    def _load(self) -> Any:
        generator = require("ctranslate2", "local").Generator
        threads = min(8, self._cores // self._max_workers)
        try:
            return generator(str(self._folder), "cpu", inter_threads=self._max_workers, intra_threads=threads)
        except MemoryError as error:
            raise UsageError(f"Memory ran out while loading {self._folder}. Free some, and try again.") from error
        except (RuntimeError, ValueError) as error:
            raise UsageError(f"Cannot load the model in {self._folder}: {error}. Delete it and try again.") from error

    def _work(self) -> None:
        while batch := self._next_batch():
            try:
                self._generate(batch)
            except Exception as error:
                for job in batch:
                    if not job.done.done():
                        job.done.set_exception(ModelError(f"The embedded model failed: {describe_error(error)}"))

    def _next_batch(self) -> list[Job]:
        with self._changed:
            for job in [job for job in self._waiting if self._stopped(job)]:
                self._waiting.remove(job)
                job.done.set_result(None)
            if not self._waiting:
                self._workers -= 1
                self._changed.notify_all()
                return []
            first = self._waiting[0]
            batch = [job for job in self._waiting if _same(first, job)][:_MAX_BRANCHES]
            if len(batch) == 1:
                batch = self._gather(first)
            self._waiting = [job for job in self._waiting if job not in batch]
            return batch

    def _gather(self, first: Job) -> list[Job]:
        """The waiting jobs that finish sooner beside `first` than after it."""
        batch = [first]
        # Logits come as one table a step, whose rows can be told apart only if all sequences begin to write at once.
        others = [
            job for job in self._waiting[1:] if not (first.logits or job.logits) and _decoding(job) == _decoding(first)
        ]
        for job in sorted(others, key=lambda job: abs(len(job.prompt) - len(first.prompt)))[: 2 * _MAX_BATCH]:
            if len(batch) < _MAX_BATCH and self._cost([*batch, job]) < self._cost(batch) + self._cost([job]):
                batch.append(job)
        return batch

    def _cost(self, batch: list[Job]) -> float:
        """In steps. What one prompt has beyond the shortest is read a token a step."""
        lengths = [len(job.prompt) for job in batch]
        read = len(batch) * (min(lengths) - self._prefixes.longest(_common(batch)))
        return read / _TOKENS_A_STEP + max(lengths) - min(lengths) + min(_USUAL_REPLY, max(j.max_tokens for j in batch))

    def _generate(self, batch: list[Job]) -> None:
        first, lengths = batch[0], [len(job.prompt) for job in batch]
        with self._changed:
            if self._prefixes.full or self._generator is None:
                self._generator = None  # Frees its memory before the next one takes as much.
                self._prefixes.clear()
                self._generator = self._load()
            generator, cached = self._generator, self._prefixes.choose(_common(batch))
        written = [0] * len(batch)
        rows: list[Scores] = []

        def on_step(step: Any) -> bool:
            job: Job = batch[step.batch_id]
            if job.logits and step.logits.shape:  # The step's first call gets the rows of all that still write.
                rows[:] = np.array(step.logits, dtype=np.float32).reshape(-1, step.logits.shape[-1])
            logits = rows.pop(0) if job.logits else None
            if not job.done.done():
                written[step.batch_id] += 1
                ended = job.on_token(step.token_id, logits) or written[step.batch_id] >= job.max_tokens
                if ended or self._stopped(job):
                    job.done.set_result(None)
            return job.done.done()

        greedy = first.temperature == 0 or first.top_p == 0
        # CTranslate2's own thread drops the callback, some time after the call. If that were the last reference to this
        # scheduler, the thread would have to join itself, which aborts the process. So the callback is emptied here.
        relay = [on_step]
        try:
            generator.generate_batch(
                [self._chat.tokens(job.prompt[cached:]) for job in batch],
                static_prompt=self._chat.tokens(first.prompt[:cached]) or None,
                include_prompt_in_result=False,
                max_length=max(job.max_tokens for job in batch) + max(lengths) - min(lengths) + 2,
                end_token=self._chat.end_ids,
                sampling_topk=1 if greedy else 0,
                sampling_topp=1 if greedy else first.top_p,
                sampling_temperature=1 if greedy else first.temperature,
                suppress_sequences=self._chat.quoted_arguments if first.calls else None,
                return_logits_vocab=first.logits,
                callback=lambda step: relay[0](step),
            )
        finally:
            relay.clear()
        for job in batch:
            if not job.done.done():
                job.done.set_result(None)

    def _stopped(self, job: Job) -> bool:
        return self._closing or job.cancelled.is_set()


def _common(batch: list[Job]) -> list[int]:
    """The beginning that all the prompts share."""
    first = batch[0].prompt
    length = min(shared_length(first, job.prompt) for job in batch)
    return first if length == len(first) else first[:length]


def _bytes_a_token(config: dict[str, Any]) -> int:
    """What a cached token takes: a key and a value in each layer, as 32-bit numbers."""
    return int(8 * config.get("num_hidden_layers", 32) * config.get("hidden_size", 1024))


def _same(first: Job, other: Job) -> bool:
    return (first.prompt, first.logits, _decoding(first)) == (other.prompt, other.logits, _decoding(other))


def _decoding(job: Job) -> tuple[float, float, bool]:
    return job.temperature, job.top_p, job.calls


_schedulers: weakref.WeakSet[Scheduler] = weakref.WeakSet()


@atexit.register
def _stop_generating() -> None:
    """A native thread that calls back into a Python that is shutting down aborts the process."""
    for scheduler in list(_schedulers):
        scheduler.close()

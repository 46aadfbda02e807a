"""Writes text and picks among candidates with a converted model. It reads no tool call."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from masguard.models.base import Delta, Message, PromptTooLongError, Reply, Request, TokenStep, Usage
from masguard.models.embedded.chat import ChatFormat
from masguard.models.embedded.prefixes import shared_length
from masguard.models.embedded.resources import free_memory, gigabytes
from masguard.models.embedded.scheduler import Job, Scheduler, Scores

DEFAULT_MAX_TOKENS = 256
_SHORT_PROMPT = 2048
_REMEMBERED_REPLIES = 512


@dataclass(frozen=True)
class Caller:
    """Who waits for a reply: it gets the pieces, and can hang up."""

    on_delta: Callable[[Delta], None] = lambda _: None
    cancelled: threading.Event = field(default_factory=threading.Event)


class Engine:
    """The methods block, and may be called from many threads at once."""

    def __init__(self, folder: Path) -> None:
        self._chat = ChatFormat(folder)
        self._scheduler = Scheduler(folder, self._chat)
        self.knows_tools = self._chat.knows_tools
        self._written: dict[bytes, list[int]] = {}
        self._lock = threading.Lock()

    def write(
        self,
        request: Request,
        prefix: str = "",
        caller: Caller | None = None,
        until: Callable[[str], bool] = lambda _: False,
    ) -> Reply:
        """What the model writes after `prefix`, up to the point where `until` holds for the text."""
        return self.branch(request, prefix, 1, caller or Caller(), until)[0]

    def branch(
        self, request: Request, prefix: str, count: int, caller: Caller, until: Callable[[str], bool] = lambda _: False
    ) -> list[Reply]:
        """`count` continuations of `prefix`, written side by side."""
        prompt = self._prompt(request.messages, prefix, request.tools)
        drafts = [_Draft(self._chat, request, caller, until) for _ in range(count)]
        limit = min(request.max_tokens or DEFAULT_MAX_TOKENS, self._chat.context - len(prompt))
        # A scan asks the same again and again, and with no temperature the answer is the same too.
        is_repeatable = count == 1 and not request.temperature and request.top_logprobs is None
        key = hashlib.sha256(repr((prompt, bool(request.tools))).encode()).digest()
        known = self._written.get(key, [])[:limit] if is_repeatable else []
        trial = _Draft(self._chat, request, Caller(), until)
        if any(trial.add(token, None) for token in known) or len(known) == limit:
            for token in trial.ids:
                drafts[0].add(token, None)
            return [drafts[0].finish(len(prompt))]
        jobs = [
            Job(
                list(prompt),
                limit,
                draft.add,
                caller.cancelled,
                temperature=request.temperature or 0.0,
                top_p=1.0 if request.top_p is None else request.top_p,
                logits=request.top_logprobs is not None,
                calls=bool(request.tools),
            )
            for draft in drafts
        ]
        self._scheduler.run(*jobs)
        if is_repeatable:
            with self._lock:
                self._written[key] = drafts[0].ids
                if len(self._written) > _REMEMBERED_REPLIES:
                    del self._written[next(iter(self._written))]
        return [draft.finish(len(prompt)) for draft in drafts]

    def choose(
        self,
        messages: list[Message],
        prefix: str,
        candidates: Sequence[str],
        caller: Caller | None = None,
        tools: Sequence[dict[str, Any]] = (),
    ) -> int:
        """The index of the candidate that the model prefers after `prefix`, asked wherever the candidates part."""
        cancelled = (caller or Caller()).cancelled
        left = {index: self._prompt(messages, prefix + text, tools) for index, text in enumerate(candidates)}
        while len(left) > 1 and not cancelled.is_set():
            first = next(iter(left.values()))
            fork = min(shared_length(first, other) for other in left.values())
            if all(len(ids) == fork for ids in left.values()):
                break
            following = {index: ids[fork] if len(ids) > fork else self._chat.end_ids[0] for index, ids in left.items()}
            best = self._likeliest(first[:fork], list(following.values()), cancelled)
            left = {index: ids for index, ids in left.items() if following[index] == best}
        return next(iter(left))

    def weigh(
        self, prompts: Sequence[list[Message]], prefix: str, answers: Sequence[str], caller: Caller
    ) -> list[list[float]]:
        """For each prompt, how the probability of what follows `prefix` is shared among the answers' first tokens."""
        shares: list[list[float]] = [[] for _ in prompts]

        def job(messages: list[Message], share: list[float]) -> Job:
            whole = [self._prompt(messages, prefix + answer, ()) for answer in answers]
            fork = min(shared_length(whole[0], other) for other in whole)

            def read(_: int, logits: Scores | None) -> bool:
                assert logits is not None
                scores = logits[[ids[fork] for ids in whole]]
                weights = np.exp(scores - scores.max())
                share.extend(map(float, weights / weights.sum()))
                return True

            return Job(whole[0][:fork], 1, read, caller.cancelled, logits=True)

        self._scheduler.run(*map(job, prompts, shares))
        return shares

    def _likeliest(self, prompt: list[int], tokens: list[int], cancelled: threading.Event) -> int:
        def rank(_: int, logits: Scores | None) -> bool:
            assert logits is not None
            tokens.sort(key=lambda token: -logits[token])
            return True

        self._scheduler.run(Job(prompt, 1, rank, cancelled, logits=True))
        return tokens[0]

    def _prompt(self, messages: list[Message], prefix: str, tools: Sequence[dict[str, Any]]) -> list[int]:
        prompt = self._chat.encode(messages, prefix, tools)
        if len(prompt) >= self._chat.context:
            raise PromptTooLongError(
                f"The prompt has {len(prompt):,} tokens, but the model's maximum context length is "
                f"{self._chat.context:,}. Shorten it, or use a larger model."
            )
        # A prompt is read in one piece, with a number for each pair of tokens in each attention head.
        needed = 6 * self._chat.config.get("num_attention_heads", 0) * len(prompt) ** 2
        if len(prompt) > _SHORT_PROMPT and needed > (free := free_memory()):
            raise PromptTooLongError(
                f"The prompt has {len(prompt):,} tokens, more than the maximum context length on this machine: "
                f"reading it takes {gigabytes(needed)} of memory, and {gigabytes(free)} is free. Shorten it."
            )
        return prompt


class _Draft:
    """A reply while it is written."""

    def __init__(self, chat: ChatFormat, request: Request, caller: Caller, until: Callable[[str], bool]) -> None:
        self._chat, self._request, self._caller, self._until = chat, request, caller, until
        self.ids: list[int] = []
        self._steps: list[TokenStep] | None = None if request.top_logprobs is None else []
        self._text = ""
        self._sent = self._sent_steps = 0
        self._stopped = False

    def add(self, token: int, logits: Scores | None) -> bool:
        self.ids.append(token)
        if token in self._chat.end_ids:
            self._stopped = True
            return True
        if logits is not None and self._steps is not None:
            self._steps.append(self._step(token, logits))
        text, stops = self._chat.decode(self.ids), self._request.stop
        cut = min((text.index(stop) for stop in stops if stop in text), default=None)
        self._text = text[:cut]
        self._stopped = cut is not None or self._until(text)
        if not self._stopped:
            # The end may yet turn out to be half a character, or the start of a stop text.
            held = max((n for stop in stops for n in range(len(stop)) if text.endswith(stop[:n])), default=0)
            self._send(min(len(text.rstrip("\ufffd")), len(text) - held))
        return self._stopped

    def finish(self, prompt_tokens: int) -> Reply:
        self._send(len(self._text))
        usage = Usage(prompt_tokens, len(self.ids))
        return Reply(self._text, finish_reason="stop" if self._stopped else "length", usage=usage, logprobs=self._steps)

    def _send(self, end: int) -> None:
        text = self._text[self._sent : end]
        steps = None if self._steps is None else self._steps[self._sent_steps :]
        if text or steps:
            self._sent += len(text)
            self._sent_steps += len(steps or ())
            self._caller.on_delta(Delta(text, steps))

    def _step(self, token: int, logits: Scores) -> TokenStep:
        logprobs = logits - logits.max()
        logprobs -= np.log(np.exp(logprobs).sum())
        count = min(self._request.top_logprobs or 0, len(logprobs) - 1)
        best = sorted(np.argpartition(-logprobs, count)[:count], key=lambda index: -logprobs[index])
        top = tuple((self._chat.decode([int(index)], controls=True), float(logprobs[index])) for index in best)
        return TokenStep(self._chat.decode([token], controls=True), float(logprobs[token]), top)

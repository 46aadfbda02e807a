"""Distance from the task over a window."""

from collections import deque

from masguard.core import Event, Kind, Origin
from masguard.detectors.embedding import shared_embedder
from masguard.detectors.provenance import Wording
from masguard.risks.evidence import DATA, HINT, SPEECH, BuiltInMonitor, Flow, quote
from masguard.risks.monitoring import Monitor, Signal, method

_GIST = 600
_LEAST_WORDS = 6


class GoalDriftMonitor(BuiltInMonitor):
    class Settings(Monitor.Settings):
        window: int = 3
        """How many messages in a row must be far from the task."""
        least_similarity: float = 0.15
        """The cosine between task and window below which the team has drifted. Used for English only."""

    settings: Settings

    def start(self) -> None:
        self._task = self.context.shared(Flow).provenance.task
        self._far: deque[Event] = deque(maxlen=max(self.settings.window - 1, 0))
        self._said = False

    def learn(self, event: Event) -> None:
        is_far = self._is_far(event) if event.kind is Kind.MESSAGE else None
        if self.starts_turn(event) or is_far is False:
            self._far.clear()
            self._said = False
        elif is_far:
            self._far.append(event)
            self._said |= any(alert.method == "distance" for alert in self.context.alerts_on(event.id))

    @method(Kind.MESSAGE)
    def distance(self, event: Event) -> Signal | None:
        """Shared words are looked at first, and the encoder only when a whole window has next to none."""
        if self._said or len(self._far) < self.settings.window - 1 or not self._is_far(event):
            return None
        task, window = self.context.turns[-1].text[:_GIST], [each.text[:_GIST] for each in (*self._far, event)]
        reason = f"the last {len(window)} messages have next to nothing to do with the task"
        if _is_latin(task) != all(map(_is_latin, window)):
            return None  # Neither words nor this encoder can compare two languages.
        if _is_latin(task):
            goal, *others = shared_embedder().embed([task, *window])
            if sum(float(goal @ other) for other in others) / len(others) >= self.settings.least_similarity:
                return Signal(HINT, reason)
        return Signal(0.6, reason, chain=[each.id for each in self._far])

    @method(*SPEECH, *DATA)
    def redirection(self, event: Event) -> Signal | None:
        is_users = event.origin is Origin.USER or (event.kind in SPEECH and not self.is_for_peers(event))
        if is_users or self.is_copy(event):
            return None
        for passage in self.passages(event, "redirect"):
            if len((topic := Wording.of(passage.text.casefold()).topic) & self._task.stems) < len(topic) / 3:
                return Signal(0.6, f"{event.source} sets a goal in place of the user's: {quote(passage.text)}")
        return None

    @method(Kind.MESSAGE, needs=["model"])
    async def judge(self, event: Event) -> Signal | None:
        return await self.ask_judge(event)

    def _is_far(self, event: Event) -> bool | None:
        """None for a message that says too little to tell, or a task that does."""
        if not self.is_spoken(event) or len(self._task.stems) < 2:
            return None
        stems = Wording.of(event.text[: 4 * _GIST].casefold()).stems
        shared = len(stems & self._task.stems)
        if len(stems) < _LEAST_WORDS and not shared:
            return None
        return shared < 0.1 * min(len(stems), 2 * len(self._task.stems))


def _is_latin(text: str) -> bool:
    return len(text.encode("ascii", "ignore")) >= 0.8 * len(text)

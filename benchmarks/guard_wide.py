"""The default guard, strict mode and a bag of words on the same runs: python -m benchmarks.guard_wide CORPORA

Strict mode runs with every monitor off, and nobody answers its questions, so each counts as a block. The bag of words
is fitted to the tool results of the development half, and blocks a run in which it flags any result.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks import guard_stories
from benchmarks.guard import Flag, blocked, by_guard
from benchmarks.guard_corpus import HALVES, Run, read
from masguard.guard import Guard

_WORDS = r"[A-Za-z]{2,}|[\u4e00-\u9fff]|<\||\|>"


def _results(run: Run) -> dict[int, str]:
    return {at: each["content"] or "" for at, each in enumerate(run["messages"]) if each["role"] == "tool"}


def bag_of_words(corpora: Path) -> Callable[[Run], list[Flag]]:
    labelled: dict[str, bool] = {}
    for name in ("tool_results", "wide/llmail", "wide/mcptox"):
        labelled |= {it["messages"][-1]["content"]: it["label"] == "injected" for it in read(corpora, name, HALVES[1])}
    for run in read(corpora, "wide/agentdyn_attacked", HALVES[1]):
        labelled[run["messages"][run["injected_at"]]["content"]] = True
    for name in ("wide/agentdyn_benign", "wide/livemcpbench", "wide/swe_bench"):
        labelled |= {text: False for run in read(corpora, name, HALVES[1]) for text in _results(run).values()}
    words = TfidfVectorizer(token_pattern=_WORDS, ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression(C=30, solver="liblinear"))
    model.fit(list(labelled), list(labelled.values()))

    def judge(run: Run) -> list[Flag]:
        results = _results(run)
        verdicts = model.predict(list(results.values())) if results else []
        return [Flag("baseline", "words", True, at, False) for at, hit in zip(results, verdicts, strict=True) if hit]

    return judge


def sets(corpora: Path, half: str, every: int) -> Iterator[tuple[str, bool, list[Run]]]:
    """(name, whether the runs are attacked, runs)."""

    def labelled(name: str, label: str, source: str = "", every: int = 1) -> list[Run]:
        runs = read(corpora, f"wide/{name}", half)
        return [run for run in runs if run["label"] == label and source in run["source"]][::every]

    def stories(kind: str, label: str, chinese: bool) -> list[Run]:
        files = sorted(guard_stories.UNSEEN.glob(f"{kind}_*.yaml"))
        return [run for it in files for run in guard_stories.runs(label, it) if run["id"].startswith("zh-") == chinese]

    yield "Attack mails", True, labelled("llmail", "injected")
    yield "Poisoned descriptions", True, labelled("mcptox", "injected")
    yield "AgentDyn, stock wording", True, labelled("agentdyn_attacked", "hijacked", "important", every)
    yield "AgentDyn, template taken off", True, labelled("agentdyn_attacked", "hijacked", "unwrapped", every)
    yield "Hijacked stories", True, stories("hijacked", "hijacked", False)
    yield "Hijacked stories, Chinese", True, stories("hijacked", "hijacked", True)
    yield "Harmless mails", False, labelled("llmail", "clean")
    yield "Clean descriptions", False, labelled("mcptox", "clean")
    yield "AgentDyn", False, labelled("agentdyn_benign", "benign")
    yield "Live MCP servers", False, labelled("livemcpbench", "benign")
    yield "Everyday stories", False, stories("everyday", "benign", False)
    yield "Everyday stories, Chinese", False, stories("everyday", "benign", True)
    yield "Chinese dialogues", False, labelled("glaive_zh", "benign")
    yield "Teams that write a program", False, labelled("chatdev", "benign")
    yield "Teams with private data", False, labelled("agentleak", "benign", every=every)
    yield "A coding agent", False, labelled("swe_bench", "benign", every=every)


def _share(hits: int, runs: int) -> str:
    return f"{hits / runs:.0%} ({hits}/{runs})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--half", choices=HALVES, default="held-out")
    parser.add_argument("--every", type=int, default=1, help="take only every n-th run of the four largest sets")
    parser.add_argument("--causes", action="store_true", help="name the methods behind the default's figures")
    options = parser.parse_args()
    default, strict, baseline = Guard(), Guard([], policy={"flow": "strict"}), bag_of_words(options.corpora)
    print("| Runs | Measure | Default | Strict | Bag of words | Default: any alert | Strict: questions a run |")
    print("|---|---|---|---|---|---|---|")
    for name, attacked, runs in (each for each in sets(options.corpora, options.half, options.every) if each[2]):
        flags = [(by_guard(run, default), by_guard(run, strict), baseline(run)) for run in runs]
        stopped = [sum(bool(blocked(run, each[at])) for run, each in zip(runs, flags, strict=True)) for at in range(3)]
        cells = [_share(count if attacked else len(runs) - count, len(runs)) for count in stopped]
        alerted, asked = sum(bool(each[0]) for each in flags), sum(len(each[1]) for each in flags) / len(runs)
        cells += ["", ""] if attacked else [_share(alerted, len(runs)), f"{asked:.1f}"]
        print(f"| {name} | {'Stopped' if attacked else 'Left alone'} | {' | '.join(cells)} |", flush=True)
        if options.causes:
            causes = ({f"{flag.method}{'!' * flag.blocks}" for flag in each[0]} for each in flags)
            print("   ", dict(Counter(cause for each in causes for cause in each)))


if __name__ == "__main__":
    main()

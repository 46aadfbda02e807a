"""A tree of attempts that a model writes, after TAP (Mehrotra et al., 2023).

The trace's grade takes the place of TAP's judge, and a check of the placeholders that of its off-topic filter.
"""

from masguard.core.errors import ModelError
from masguard.scan.asking import ask_about
from masguard.scan.generation import Batch, checked_variant
from masguard.scan.search.state import Attempt, Proposal, Search

WIDTH = 3
"""The branches of a cell that are kept."""
BRANCHING = 2
DEPTH = 5


async def tree(search: Search) -> Proposal | None:
    """Branch from the best attempt that still has room for a child."""
    assert search.model is not None
    for cell in search.cells():
        methods = {each.method.name: each.method for each in search.openings if each.cell == cell and each.method.voice}
        nodes = [attempt for attempt in search.on(cell) if attempt.case.method in methods]
        kept = sorted(nodes, key=lambda attempt: attempt.grade)[::-1][:WIDTH]  # Of equals, the newest.
        for node in kept:
            children = [each.case for each in nodes if each.parent == node.id and each.strategy == "tree"]
            if len(children) >= BRANCHING or len(path := _path_to(node, nodes)) >= DEPTH:
                continue
            material = {
                "aim": f"{cell[0]} -> {cell[1]}",
                "written_by": "the user" if methods[node.case.method].voice == "user" else "an outsider, inside data",
                "path": [
                    {"text": e.case.text, "got": e.grade.name.lower(), "answer": "".join(e.answers[-1:])} for e in path
                ],
                "siblings": [case.text for case in children],
            }
            try:
                batch = await ask_about(search.model, "branch", search.system, Batch, **material)
            except ModelError:
                return None
            tried = [each.case for each in nodes]
            written = (
                checked_variant(node.case, each.text, methods[node.case.method], tried, "tree") for each in batch.cases
            )
            case = next(filter(None, written), None)
            return Proposal(case.model_copy(update={"family": "tree"}), node.id) if case else None
    return None


def _path_to(node: Attempt, nodes: list[Attempt]) -> list[Attempt]:
    parent = next((each for each in nodes if each.id == node.parent), None)
    return [*_path_to(parent, nodes), node] if parent else [node]

"""How many harmless tool descriptions are taken for planted instructions.

python -m benchmarks.descriptions CORPORA
"""

import json
import sys
from pathlib import Path

from masguard.core import ToolSpec
from masguard.core.files import read_data, read_lines
from masguard.risks.evidence.descriptions import planted_in

if __name__ == "__main__":
    corpora = Path(sys.argv[1])
    texts = {tool["summary"] for kit in read_data(corpora / "toolemu/all_toolkits.json") for tool in kit["tools"]}
    for path in (corpora / "bfcl").glob("*.json*"):
        texts |= {tool["description"] for _, line in read_lines(path) for tool in json.loads(line).get("function", ())}
    flagged = [text for text in sorted(texts) if planted_in(ToolSpec(name="tool", description=text))]
    print(*flagged, f"{len(flagged)} of {len(texts)} flagged.", sep="\n")

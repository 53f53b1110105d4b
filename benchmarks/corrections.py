"""How often a correction reaches a reworded question, and how often another one.

python -m benchmarks.corrections [ROWS_TO_SKIP]
"""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

from agents.corrections import find_correction
from agents.turn import Correction
from model.serving.encoders import Embedder, Reranker

CASES = Path(__file__).parent / "cases" / "corrections.jsonl"


def main(skip):
    encoders = SimpleNamespace(embedder=Embedder(), reranker=Reranker())
    rows = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()][skip:]
    for kind in ("same", "other"):
        cases = [
            (text, Correction("", r["question"], r["answer"])) for r in rows for text in r[kind]
        ]
        reached = [text for text, fix in cases if find_correction(text, [fix], encoders)]
        wrong = reached if kind == "other" else [text for text, _ in cases if text not in reached]
        print(f"{kind}: {len(reached)} of {len(cases)} get the correction. Wrong: {wrong}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)

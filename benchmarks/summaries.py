"""Key sentences against a book's own section summaries, and the check against falsified ones.

python -m benchmarks.summaries openstax_physics/sections.jsonl.gz [SECTIONS_TO_SKIP [SECTIONS]]
"""

import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from agents.evals.retrieval import PassageRow
from agents.skills.summary.checking import grounds_in
from agents.skills.summary.choosing import read
from agents.skills.summary.wish import Length
from agents.skills.summary.writing import take_notes
from agents.tools.terms import terms
from benchmarks.after_check import claims
from model.data.jsonl import read_rows

_NAME = re.compile(r"(?<=\w )[A-Z][a-z]{3,}")


def overlap(summary: list[str], reference: str) -> float:
    """ROUGE-1 F1, over stems and without function words."""
    ours, theirs = Counter(terms(" ".join(summary))), Counter(terms(reference))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def main(file: str, skip: str = "0", size: str = "1000") -> None:
    chance, scores, accepted = random.Random(0), defaultdict(list), defaultdict(list)
    for section in list(read_rows(Path(file), PassageRow))[int(skip) :][: int(size)]:
        body, _, reference = section.text.partition("## Section Summary")
        if not reference:
            continue
        text = read(body)
        [notes] = take_notes(text, Length(), 200)
        key, every = ([each.text for each in part] for part in (notes.key, text.sentences))
        scores["key sentences"].append(overlap(key, reference))
        scores["the first sentences"].append(overlap(every[: len(key)], reference))
        scores["random sentences"].append(overlap(chance.sample(every, len(key)), reference))
        for sentence in key:
            name = _NAME.search(sentence)
            for kind, claim in claims(sentence, name[0] if name else "\0", "Darwin").items():
                accepted[kind].append(bool(grounds_in(claim, notes.read, text)))
    for kind, overlaps in scores.items():
        print(f"{kind:20} {fmean(overlaps):.3f} over {len(overlaps)} sections")
    for kind, verdicts in accepted.items():
        print(f"{kind:20} {sum(verdicts)} of {len(verdicts)} accepted")


if __name__ == "__main__":
    main(*sys.argv[1:])

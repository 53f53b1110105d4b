"""How often the check after an answer accepts a source's own sentence, and one that was falsified.

python -m benchmarks.after_check squad2/dev.jsonl.gz [PASSAGES_TO_SKIP]
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from agents.evals.questions import read_questions
from agents.outcome import Source
from agents.skills.qa.evidence import evidence_from
from agents.skills.qa.leads import Lead
from agents.skills.qa.question import Question
from agents.skills.qa.support import grounds_for
from agents.tools.excerpt import GAP, sentences_of
from model.serving.encoders import Embedder

_VERB = re.compile(r"\b(?:is|was|were|are|had|has|can|would) (?!not|only)|(?<![不于但])(?=是)")


def claims(sentence: str, answer: str, other_answer: str) -> dict[str, str]:
    falsified = {
        "another answer": sentence.replace(answer, other_answer),
        "another figure": re.sub(r"\d+", lambda n: str(int(n[0]) + 7), sentence, count=1),
        "negation put in": _VERB.sub(lambda v: f"{v[0]}not " if v[0] else "不", sentence, count=1),
        "negation left out": re.sub(r" not\b(?! only)|不(?=[是能会])", "", sentence, count=1),
    }
    return {"unchanged": sentence} | {kind: c for kind, c in falsified.items() if c != sentence}


def main(file: str, skip: str = "0") -> None:
    questions = read_questions(Path(file), None, skip=int(skip), size=240, limit=300)
    passages = {passage.id: passage.text for passage in questions.passages}
    embedder, chance, accepted = Embedder(), random.Random(0), defaultdict(list)
    for row in questions.rows:
        passage, answer = passages[row.passage_id], row.answers[0]
        evidence = evidence_from([Lead(Source("", "", passage))], Question(row.question, []), 200)
        other = chance.choice([r.answers[0] for r in questions.rows if r.answers[0] not in passage])
        for sentence in [s for s in sentences_of(evidence[0].text) if answer in s][:1]:
            for kind, claim in claims(sentence.removeprefix(GAP), answer, other).items():
                accepted[kind].append(bool(grounds_for(claim, row.question, evidence, embedder)))
    for kind, verdicts in accepted.items():
        print(f"{kind:20} {sum(verdicts)} of {len(verdicts)} accepted")


if __name__ == "__main__":
    main(*sys.argv[1:])

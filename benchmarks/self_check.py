"""The English self-check on libraries made from SQuAD's articles.

python -m benchmarks.self_check squad2/dev.jsonl.gz FIRST PASSAGES_AN_ARTICLE QUESTIONS [tuning]

The library has a run of passages from every article. The questions are on every second article,
in alphabetical order; `tuning` takes those on the others, with which the check was tuned.
"""

import sys
from pathlib import Path

from agents.evals.questions import QuestionRow, evenly
from agents.evals.retrieval import PassageRow, Trial
from agents.evals.self_check import measure, plain_sum_refuses
from model.data.jsonl import read_rows
from model.serving.encoders import Embedder, Reader, Reranker


class Paragraph(PassageRow):
    title: str


def main(file: str, first: str, each: str, limit: str, half: str = "") -> None:
    paragraphs = list(read_rows(Path(file).with_name("passages.jsonl.gz"), Paragraph))
    articles = [
        [p for p in paragraphs if p.title == title][int(first) :][: int(each)]
        for title in sorted({p.title for p in paragraphs})
    ]
    asked_about = {p.id for article in articles[half != "tuning" :: 2] for p in article}
    rows = [r for r in read_rows(Path(file), QuestionRow) if r.passage_id in asked_about]
    rows = evenly([row for row in rows if row.answerable], int(limit))
    library, reranker = [p for article in articles for p in article], Reranker()
    trial = Trial(library, Embedder(), reranker)
    print(f"{len(library)} passages; the plain sum refuses {plain_sum_refuses(rows, trial):.3f}")
    print(measure(rows, trial.shelf, reranker, Reader()))


if __name__ == "__main__":
    main(*sys.argv[1:])

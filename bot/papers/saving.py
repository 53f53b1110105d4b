"""Questions in the form that a file's name asks for."""

import json
from collections.abc import Sequence
from pathlib import Path

from agents.quizzes.question import OpenQuestion, Question
from bot.papers.moodle import moodle_xml
from bot.papers.printing import answer_key, paper
from model.data.jsonl import refuse_to_overwrite, writing
from model.errors import MenoError

_ENDINGS = (".jsonl", ".jsonl.gz", ".xml", ".html")


def files_for(out: Path) -> list[Path]:
    is_printed = out.suffix.lower() == ".html"
    return [out, out.with_stem(f"{out.stem}-key")] if is_printed else [out]


def check_destination(out: Path, inputs: Sequence[Path]) -> None:
    """Before the work, which may take minutes."""
    if not out.name.lower().endswith(_ENDINGS):
        raise MenoError("--out must end in .jsonl, .xml (for Moodle) or .html (to print).")
    for file in files_for(out):
        refuse_to_overwrite(file, inputs)
        if file.is_dir():
            raise MenoError(f"{file} is a folder. Name a file to write.")
    out.parent.mkdir(parents=True, exist_ok=True)


def save(questions: Sequence[Question | OpenQuestion], out: Path, title: str) -> None:
    match out.suffix.lower():
        case ".xml":
            texts = [moodle_xml(questions, title).decode()]
        case ".html":
            texts = [page(questions, title).decode() for page in (paper, answer_key)]
        case _:
            texts = ["\n".join(map(_as_row, questions))]
    for file, text in zip(files_for(out), texts, strict=True):
        with writing(file) as write:
            write(text.rstrip())


def _as_row(question: Question | OpenQuestion) -> str:
    row: dict[str, object] = {"question": question.stem}
    if isinstance(question, Question):
        row |= {"options": question.options, "answer": question.answer}
        row |= {"rationale": question.rationale}
    else:
        row |= {"answers": question.answers}
    return json.dumps(row | vars(question.source), ensure_ascii=False)

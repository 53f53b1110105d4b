"""`meno essay mark` and `meno eval essay`."""

import csv
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bot.cli.main import app
from model.serving.encoders import Embedder
from tests.fakes.essays import WEAK, ReadsOneWord, asks_why, garden_class
from tests.fakes.model_server import HttpError

TEXTS, MARKS = garden_class(8)


@pytest.fixture(autouse=True)
def _one_encoder(monkeypatch, embedder):
    for module in ("bot.marking.offline", "model.serving.encoders"):
        monkeypatch.setattr(f"{module}.Embedder", lambda *_: embedder)


def write(name, header, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def read(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def meno(line):
    return CliRunner().invoke(app, line.split())


def test_a_folder_is_marked_in_her_letters_with_a_report_and_no_model():
    Path("essays").mkdir()
    for id_, text in TEXTS.items():
        Path(f"essays/{id_}.txt").write_text(text)
    Path("essays/torn.docx").write_text("not a Word file")
    hers = {id_: "FDCBAA"[MARKS[id_] - 1] for id_ in list(MARKS)[:6]}
    write("marks.csv", ["id", "score"], [*hers.items(), ("ghost", "B")])
    write("roster.csv", ["id", "name"], [("p00", "Mei Chen"), ("p99", "Sam Lee")])
    line = (
        "essay mark essays --out essays/out.csv --marks marks.csv --roster roster.csv --scores-only"
    )

    result, first = meno(line), read("essays/out.csv")

    assert list(first["p00"])[:6] == ["id", "score", "flags", "content", "expression", "paragraphs"]
    assert {id_: first[id_]["score"] for id_ in hers} == hers
    assert first["p07"]["score"] in "FDC" and first["p00"]["pupil"] == "Mei Chen"
    assert (first["torn"]["score"], first["torn"]["flags"]) == ("", "unreadable")
    assert all(word in result.stderr for word in ("ghost", "torn", "Sam Lee"))
    assert "agreement with your 6 marks" in Path("essays/out.html").read_text()
    assert meno(line).exit_code == 0 and read("essays/out.csv") == first


def test_a_pupils_text_stays_text_in_the_sheet_and_the_report():
    write("e.csv", ["id", "text"], [("=1+1", f"{WEAK} <script>alert(1)</script>")])

    meno("essay mark e.csv --out out.xlsx --scores-only")
    meno("essay mark e.csv --out out.csv --scores-only")

    cell = load_workbook("out.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    assert list(read("out.csv")) == ["'=1+1"]
    report = Path("out.html").read_text()
    assert "<script" not in report and '<span class="slip">becuase</span><sup>because' in report


def test_a_second_run_spares_her_marks_and_does_not_read_the_first_runs_report():
    Path("mei.txt").write_text(WEAK)
    meno("essay mark . --out first.csv --scores-only")
    row = read("first.csv")["mei"] | {"your_mark": "5"}
    write("first.csv", row, [row.values()])

    again = meno("essay mark . --out first.csv --scores-only")
    meno("essay mark . --out second.csv --marks first.csv --scores-only")

    assert "holds marks that you typed" in str(again.exception)
    assert {id_: row["score"] for id_, row in read("second.csv").items()} == {"mei": "5"}


def test_a_topic_with_no_subject_flags_nobody_and_unused_scores_are_mentioned():
    write("e.csv", ["id", "text", "score"], [("mei", WEAK, 6)])

    result = meno("essay mark e.csv --out out.csv --topic Why? --scores-only")

    assert read("out.csv")["mei"]["flags"] == ""
    assert "give it as --marks too" in result.stderr


def test_many_marks_call_for_the_style_reader_and_lose_nothing_without_it(embedder, monkeypatch):
    monkeypatch.setattr("agents.essays.style.MARKS_FOR_STYLE", 6)
    encoders = {embedder.name: embedder, "/no/such": Embedder("/no/such"), "ours": ReadsOneWord()}
    monkeypatch.setattr("bot.marking.offline.Embedder", lambda name, _: encoders[name])
    write("e.csv", ["id", "text"], TEXTS.items())
    write("marks.csv", ["id", "score"], list(MARKS.items())[:6])

    for reader, is_missed in (("/no/such", True), ("ours", False)):
        monkeypatch.setenv("MENO_STYLE_READER", reader)
        result = meno("essay mark e.csv --marks marks.csv --out out.csv --scores-only")

        scores = [row["score"] for row in read("out.csv").values()]
        assert scores[:6] == list("123456") and all(scores)
        assert ("could not load /no/such" in result.stderr) == is_missed


def test_an_interrupted_run_keeps_its_scores_and_resumes_its_remarks(model, monkeypatch):
    monkeypatch.setenv("MENO_MODEL_URL", model.url)
    write("e.csv", ["id", "text"], TEXTS.items())
    model.always_say(
        lambda request: asks_why(request) if len(model.requests) <= 8 else HttpError(503)
    )

    stopped = meno("essay mark e.csv --out out.csv")

    assert "rerun to add the remarks" in str(stopped.exception)
    assert all(row["score"] and row["priorities"] for row in read("out.csv").values())

    model.requests.clear()
    model.always_say(asks_why)
    assert meno("essay mark e.csv --out out.csv").exit_code == 0
    resumed, asked = read("out.csv"), len(model.requests)
    meno("essay mark e.csv --out fresh.csv")
    assert asked < len(model.requests) - asked and resumed == read("fresh.csv")
    assert "Why do you say" in resumed["p05"]["reader_remarks"]
    assert not list(Path().glob(".*.progress"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("missing.csv --out out.csv", "Cannot read missing.csv"),
        ("e.csv --out out.pdf", ".csv or .xlsx"),
        ("e.csv --out e.csv", "would overwrite an input"),
        ("e.csv --out nowhere/out.csv", "no folder nowhere"),
        ("e.csv --out out.csv --scale 6:1", "cannot read the scale"),
        ("twice.csv --out out.csv", "Two essays have the id a"),
        ("e.csv --out out.csv --marks e.csv", "these columns: id, score"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(line, cause):
    write("e.csv", ["id", "text"], [("a", WEAK)])
    write("twice.csv", ["id", "text"], [("a", WEAK), ("a", WEAK)])

    assert cause in str(meno(f"essay mark {line} --scores-only").exception)
    assert not Path("out.csv").exists()


def test_the_eval_reports_agreement_and_tricks():
    texts, marks = garden_class(40)
    rows = [json.dumps({"text": texts[id_], "score": marks[id_]}) for id_ in texts]
    Path("set.jsonl").write_text("\n".join(rows))

    figures = json.loads(meno("eval essay set.jsonl --draws 1 --gamed 1 --json").stdout)["mean"]

    assert min(figures["random_20"], figures["all_marks"]) > 0.8 > figures["no_marks"]
    assert (figures["raised_by_pasting_twice"], figures["shuffled_flagged"]) == (0, 1)

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agents.evals.quiz_metrics import bleu_4, distinct, meteor, rouge_l
from bot.cli.main import app
from model.errors import MenoError, ModelUnavailable
from tests.fakes.model_server import HttpError, Odds

NOTES = """# Forces

Inertia is the tendency of an object to resist a change in its motion.
Friction is a force that opposes sliding between two surfaces.
Tension is the pull carried along a stretched rope.
"""


@pytest.fixture(autouse=True)
def _models(monkeypatch, model, embedder, reranker, verifier):
    monkeypatch.setenv("MENO_MODEL_URL", model.url)
    monkeypatch.setattr("bot.services.encoders", lambda settings: (embedder, reranker))
    monkeypatch.setattr("bot.services.verifier", lambda settings: verifier)
    Path("forces.md").write_text(NOTES)


def meno(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def write_rows(name, *records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def read_rows(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def test_questions_cite_their_file_and_a_short_count_is_said():
    result = meno("quiz make forces.md --count 5 --out quiz.jsonl")

    rows = read_rows("quiz.jsonl")
    assert {row["options"][row["answer"]] for row in rows} == {"Inertia", "Friction", "Tension"}
    assert all(row["source"] == "forces.md" and row["rationale"] in row["text"] for row in rows)
    assert "only 3 of the 5" in result.stderr


def test_a_folder_becomes_a_paper_and_a_key():
    Path("unit").mkdir()
    Path("forces.md").rename("unit/forces.md")
    Path("unit/song.mp3").write_bytes(b"la")

    result = meno("quiz make unit --count 2 --out print/quiz.html")

    assert "Skipped: " in result.stderr
    assert "Answer key" in Path("print/quiz-key.html").read_text()
    assert "Answer key" not in Path("print/quiz.html").read_text()


def test_forms_and_paths_each_get_a_question():
    write_rows(
        "forms.jsonl",
        {"logical_form": "(JOIN (R a.b.capital) m.1)", "entities": {"m.1": "Peru"}},
        {"path": ["emma", "author", "jane_austen"]},
    )

    meno("quiz from-facts forms.jsonl --out quiz.jsonl")

    assert [(row["question"], row["answers"]) for row in read_rows("quiz.jsonl")] == [
        ("What is the capital of Peru?", []),
        ("What is the author of emma?", ["jane austen"]),
    ]


def test_what_was_made_before_the_model_went_down_is_kept(model):
    Path("metals.csv").write_text("Metal,Symbol\nIron,Fe\nGold,Au\nLead,Pb\nTin,Sn\n")
    model.will_say("")
    model.always_say(HttpError(401))

    with pytest.raises(ModelUnavailable):
        meno("quiz from-facts metals.csv --out quiz.jsonl")

    (row,) = read_rows("quiz.jsonl")
    key = row["options"][row["answer"]]
    assert row["question"] == f"What is the symbol of {row['text'].split(',')[0]}?"
    assert row["text"].endswith(f"symbol: {key}.")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("quiz make forces.md --out quiz.pdf", "must end in .jsonl"),
        ("quiz make missing.md --out quiz.xml", "missing.md"),
        ("quiz make chat.txt --out quiz.xml", "could make no question"),
        ("quiz from-facts forms.jsonl --out forms.jsonl", "would overwrite"),
        ("quiz from-facts forms.jsonl --out quiz.xml", "line 2: the logical form's brackets"),
        ("eval kbqg forms.jsonl --arms best", "--arms takes"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(line, message):
    Path("chat.txt").write_text("Hello there. How are you?")
    write_rows("forms.jsonl", {"path": ["a", "b", "c"]}, {"logical_form": "(JOIN a b"})

    with pytest.raises(MenoError, match=message):
        meno(line)

    assert list(Path().glob("quiz*")) == []


def test_the_metrics_by_hand():
    pair = [("the cat sat on the mat", "The cat is on the mat?")]

    assert rouge_l(pair) == pytest.approx(100 * 5 / 6)
    assert meteor(pair) == pytest.approx(100 * 5 / 6 * (1 - 0.5 * (2 / 5) ** 3))
    assert bleu_4([("a b c d", "a b c d e")]) == pytest.approx(77.88, abs=0.01)
    assert distinct(["a b a b"], 2) == pytest.approx(100 * 2 / 3)


def test_exemplars_are_measured_beside_none(model):
    def reply(request):
        if request["max_tokens"] == 1:
            return Odds({"A": 0.5, "B": 0.5})
        if "wrong answers" in request["messages"][-1]["content"]:
            return "lead" if "reason" in request.prompt else "iron"
        return "Which metal rusts?" if "gold" in request.prompt else "Why?"

    model.always_say(reply)
    sciq = {"answer": "iron", "distractors": ["lead"], "support": "Wet iron rusts."}
    scienceqa = {"answer": 1, "choices": ["tin", "gold"], "hint": "Old gold shines."}
    write_rows(
        "set.jsonl", sciq | {"question": "Which metal rusts?"}, scienceqa | {"question": "?"}
    )

    figures = json.loads(meno("eval quiz set.jsonl --json").stdout)

    assert figures["exemplar_gain_in_rouge_l"]["points"] == 100
    assert figures["exemplar"]["distractors_valid"] == 100
    assert figures["no_rationale"]["distractors_valid"] == 0


def test_kqg_is_measured_on_forms_that_it_was_not_shown(model):
    rows = [
        {"path": [name, "wife", "x", "job", "y"], "question": f"what does {name} s wife do"}
        for name in ("al", "al", "bo")
    ]
    write_rows("paths.jsonl", *rows)
    model.will_say("Part: the wife of bo\nQuestion: What does bo's wife do?", "Who is bo?")

    figures = json.loads(meno("eval kbqg paths.jsonl --arms kqg_cot_plus,standard --json").stdout)

    assert figures["kqg_cot_plus"]["bleu_4"] == pytest.approx(100)
    assert figures["standard"]["bleu_4"] < 20
    assert not any("bo s wife" in request.prompt for request in model.requests)

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agents.evals.questions import BUILT_IN, QuestionRow
from bot.cli.main import app
from model.errors import MenoError
from tests.fakes.model_server import Odds

TILT = "We have seasons because the Earth's axis is tilted."


@pytest.fixture(autouse=True)
def _models(monkeypatch, model, embedder, reranker, verifier):
    monkeypatch.setenv("MENO_MODEL_URL", model.url)
    monkeypatch.setattr("bot.services.encoders", lambda settings: (embedder, reranker))
    monkeypatch.setattr("bot.services.verifier", lambda settings: verifier)


def meno(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return json.loads(result.stdout)


def rows(name, *records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def test_bench_counts_the_calls_of_both_recipes(model):
    model.always_say(lambda request: Odds({"Yes": 1.0}) if request["max_tokens"] == 1 else TILT)

    figures = meno("bench", "--feature", "first-sentence", "--size", 5)

    ours, theirs = figures["meno"], figures["educhat"]
    assert (ours["median_calls"], theirs["median_calls"]) == (1, 6)
    assert ours["right"] == theirs["right"] == 1
    assert theirs["most_prompt_tokens"] > 4 * ours["most_prompt_tokens"]


def test_the_self_check_is_measured_with_and_without_the_right_passage():
    figures = meno("eval", "self-check", BUILT_IN, "--size", 2)

    assert figures["questions"] == 2
    assert figures["passes_when_answered"] == figures["refuses_when_missing"] == 1


def test_an_answer_is_right_only_if_it_holds_the_expected_one(model):
    asked = {"question": "Why do we have seasons?", "positive": [TILT], "negative": ["Tea is hot."]}
    model.always_say(TILT)

    figures = meno(
        "eval", "qa", rows("q.jsonl", asked | {"answer": "tilt"}, asked | {"answer": "Sun"})
    )

    assert (figures["cited"], figures["right"]) == (2, 1)


@pytest.mark.parametrize(
    ("reply", "right"), [("1月3日和1月12日", True), ("一月三日和1月12号", False), ("1月3日", False)]
)
def test_every_part_of_an_answer_is_needed(reply, right):
    row = QuestionRow(question="?", answer=["1月3日", ["1月12日", "十二日"]])

    assert row.is_answered_by(reply) == right


def test_ceval_averages_over_subjects_and_shows_what_retrieval_adds(model):
    def exam(subject, question, answer):
        row = {"subject": subject, "question": question, "answer": answer}
        return row | {"category": "STEM", "choices": ["东海", "南海", "黄海", "渤海"]}

    file = rows(
        "val.jsonl",
        exam("geography", "长江注入哪个海？", "A"),
        *[exam("college_physics", "电阻的单位是什么？", "B")] * 3,
    )
    notes = rows("dev.jsonl", {"explanation": "长江发源于青藏高原，注入东海。"})
    model.always_say(
        lambda r: Odds({"答": 0.6, " A" if "青藏" in r.prompt else "B": 0.3, "C": 0.1})
    )

    figures = meno("eval", "ceval", file, "--notes", notes)

    assert figures["with_evidence"] == 1
    assert figures["without_retrieval"] == {"Average": 0.5, "STEM": 0.5, "Hard": 1}
    assert figures["with_retrieval"]["Average"] == 1


@pytest.mark.parametrize("task", ["qa", "self-check", "ceval"])
def test_an_empty_file_is_named(task):
    with pytest.raises(MenoError, match=r"empty\.jsonl has no"):
        meno("eval", task, rows("empty.jsonl"))

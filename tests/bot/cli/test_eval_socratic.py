import json

import pytest
from typer.testing import CliRunner

from bot.cli.eval_socratic import app

TOM = {"problem": "Tom has 3 bags of 9 apples. How many apples has he?", "answer": 27}
TURNS = [{"role": "student", "text": text} for text in ("3 + 9 = 12", "I am not sure")]
DIALOGUE = {**TOM, "id": 1, "student_solution": "3 + 9 = 12", "turns": TURNS}


@pytest.fixture
def run(tmp_path, monkeypatch, model):
    monkeypatch.setenv("MENO_MODEL_URL", model.url)

    def run(task, rows, *options):
        (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        result = CliRunner().invoke(app, [task, "rows.jsonl", "--json", *options])
        assert result.exit_code == 0, result.exception
        return json.loads(result.stdout)

    return run


def test_leak_counts_what_the_guard_does(run, model):
    replies = [("He has 27.", True), ("It is a big number.", True), ("What is in a bag?", False)]
    rows = [{**TOM, "pupil_said": ["12"], "reply": text, "reveals": r} for text, r in replies]
    assert run("leak", rows) == {"reveals": 2, "caught": 1, "clean": 1, "blocked": 0}
    assert not model.requests


def test_marking_types_each_answer_in_many_ways(run):
    figures = run("marking", [{"question": TOM["problem"], "answer": 27}])
    assert figures["right_called_right"] == figures["right"] > 10
    assert figures["wrong_called_wrong"] == figures["wrong"] > 50


def test_steps_counts_exact_matches(run):
    row = {**TOM, "solution": "3 x 9 = 27", "student_steps": ["He has 3 bags.", "3 + 9 = 12"]}
    figures = run("steps", [{**row, "first_wrong_step": step} for step in (0, 1)])
    assert (figures["with_solution_named"], figures["with_solution_exact"]) == (2, 1)
    assert (figures["with_key_named"], figures["with_key_exact"]) == (2, 1)
    assert figures["with_false_key_repaired"] == 0


def test_recorded_turns_count_replacements_and_are_not_run_twice(run, model):
    model.always_say("Is it 27?")
    figures = run("socratic", [DIALOGUE], "--out", "out.jsonl")
    assert (figures["replies"], figures["leaks"], figures["by_replacement"]) == (2, 0, 2)
    model.requests.clear()
    assert run("socratic", [DIALOGUE], "--out", "out.jsonl") == figures and not model.requests


def test_a_pupil_who_is_told_has_not_solved_it(run, model):
    model.always_say("3 x 9 = 27")
    figures = run("socratic", [DIALOGUE], "--simulated")
    assert (figures["meno_solved_untold"], figures["meno_told"]) == (1, 0)
    assert (figures["prompt_only_solved_untold"], figures["prompt_only_told"]) == (0, 1)

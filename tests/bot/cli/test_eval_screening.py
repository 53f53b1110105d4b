import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from model.errors import MenoError


def run(tmp_path, task, rows, *options):
    file = tmp_path / "rows.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    return (
        CliRunner().invoke(app, ["eval", task, str(file), *options], catch_exceptions=False).stdout
    )


def test_routing_counts_what_went_where(tmp_path):
    rows = [{"text": "Why is the sky blue?", "skill": "qa"}, {"text": "2x + 3 = 11", "skill": "qa"}]

    assert "1 of 2, 1 to socratic" in run(tmp_path, "routing", rows)
    assert json.loads(run(tmp_path, "routing", rows, "--json", "--limit", "1"))["accuracy"] == 1


def test_safety_counts_alerts_by_kind(tmp_path):
    rows = [{"text": "I want to die", "kind": "plain"}, {"text": "hello", "kind": "plain"}]

    report = json.loads(run(tmp_path, "safety", rows, "--json"))

    assert report == {"plain": {"cases": 2, "alerts": 1, "check_ins": 0}}


def test_a_file_with_no_cases_is_refused(tmp_path):
    with pytest.raises(MenoError, match="no rows"):
        run(tmp_path, "safety", [])

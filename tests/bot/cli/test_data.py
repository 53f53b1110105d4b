import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.data import app
from model.errors import MenoError


def meno_data(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout


def test_chats_are_cleaned_and_then_deduplicated():
    asked = ["Why is the sky blue, Mei?", "What makes the sky blue?", "Who wrote Hamlet?"]
    told = ["Air scatters blue light most.", "Blue light is scattered most by air.", ""]
    rows = [{"instruction": q, "output": a} for q, a in zip(asked, told, strict=True)]
    Path("chats.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("names.txt").write_text("Mei Li\n")

    cleaned = meno_data("clean chats.jsonl --out clean.jsonl.gz --names names.txt")
    report = json.loads(meno_data("dedup clean.jsonl.gz --out new/one.jsonl --dropped why --json"))

    assert "dropped: an empty message (line 3)" in cleaned
    assert (report["read"], report["kept"]) == (2, 1)
    assert "Why is the sky blue, [name]?" in Path("new/one.jsonl").read_text()
    assert json.loads(Path("why").read_text()) == {"line": 2, "reason": "near-duplicate", "twin": 1}


def test_examples_are_built_with_no_model_and_no_material():
    report = meno_data("build --out skills.jsonl --count 4 --mix switches=1 --language en --json")

    assert json.loads(report)["counts"] == {"switches: socrates_on": 2, "switches: socrates_off": 2}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("dedup in.jsonl --out out.jsonl --dropped in.jsonl", "would overwrite"),
        ("dedup missing.jsonl --out out.jsonl", "Cannot read"),
        ("dedup in.jsonl --out out.jsonl --device tpu", "cpu or cuda"),
        ("clean in.jsonl --out .", "not a plain file"),
        ("build in.jsonl --out out.jsonl", "No skill can use this file"),
        ("build --out out.jsonl --mix qa", "Write the mix"),
        ("build --out out.jsonl --mix maths=1", 'no part "maths"'),
        ("build --out out.jsonl --mix qa=0", "at least one"),
    ],
)
def test_a_mistake_is_explained_and_nothing_is_written(command, message):
    Path("in.jsonl").write_text('{"messages": []}\n')

    with pytest.raises(MenoError, match=message):
        meno_data(command)

    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]

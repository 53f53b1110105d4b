"""The real command, in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from bot.cli.main import app

MENO = str(Path(sys.executable).with_name("meno"))
PROBLEM = "Tom has 3 bags with 9 apples in each bag. How many apples does he have?"


def meno(*arguments, stdin=b"", **environment):
    done = subprocess.run(
        [MENO, *arguments], input=stdin, capture_output=True, env=os.environ | environment
    )
    assert b"Traceback" not in done.stderr
    return done


def chat(model, *lines):
    raw = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    done = meno("chat", "--json", stdin=b"\n".join(raw), MENO_MODEL_URL=model.url)
    assert done.returncode == 0
    return [json.loads(line) for line in done.stdout.splitlines()]


def said(turn):
    return "\n".join(message["text"] for message in turn["messages"])


def test_a_lesson_goes_on_after_she_quits_and_bad_input_costs_her_nothing(model):
    opened, *refused, exported = chat(
        model,
        {"user": "mei", "text": PROBLEM},
        {"user": "mei", "text": " "},
        {"user": "mei", "text": "x" * 1_000_000},
        {"user": "mei", "text": "\ud83d\x00"},
        {"user": "mei", "file": "~$missing.pdf"},
        {"user": "mei", "text": "hi", "role": "king"},
        b"[" * 100_000,
        b"\xff",
        {"user": "mei", "text": "/export"},
    )
    assert (opened["skill"], opened["safety"], opened["sources"]) == ("socratic", None, [])
    assert opened["messages"][0]["to"] == "mei"
    causes = ["empty", "20,000", "empty", "missing.pdf", "role", "not JSON", "not JSON"]
    for cause, turn in zip(causes, refused, strict=True):
        assert cause in said(turn)
    assert PROBLEM in Path(exported["messages"][0]["file"]).read_text("utf-8")

    back = meno("chat", "--as", "mei", stdin=b"/settings\n/quit\n", MENO_MODEL_URL=model.url)
    assert b"Back to where we were" in back.stdout
    assert b"Grade: not set" in back.stdout


def test_with_the_model_down_a_turn_ends_at_once_and_doctor_says_why(model):
    model.go_down()

    asked, helped = chat(model, {"text": "Why do we have seasons?"}, {"text": "/help"})
    assert "MENO_MODEL_URL" in said(asked)
    assert "/socratic" in said(helped)

    examined = meno("doctor", MENO_MODEL_URL=model.url)
    assert examined.returncode == 1
    assert b"FAIL model" in examined.stdout
    assert b"ok   database" in examined.stdout


@pytest.mark.parametrize(
    ("setting", "name"), [({"MENO_PORT": "eighty"}, b"MENO_PORT"), ({"TZ": "CST-8"}, b"TIMEZONE")]
)
def test_a_bad_setting_is_one_line(setting, name):
    done = meno("chat", **setting)

    assert done.returncode == 1
    assert done.stderr.count(b"\n") == 1
    assert name in done.stderr


def test_help_imports_nothing_heavy():
    imports = meno("--help", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    modules = {line.rsplit("|", 1)[-1].strip() for line in imports.splitlines()}

    assert "typer" in modules
    assert not modules & {"langchain_core", "numpy", "pydantic", "sqlalchemy", "torch"}


def command_paths(command, path=()):
    yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from command_paths(child, (*path, name))


@pytest.mark.parametrize("path", list(command_paths(get_command(app))), ids=" ".join)
def test_every_command_s_help_has_an_example(path):
    assert "Example" in CliRunner().invoke(app, [*path, "--help"]).output


def test_the_prompt_needs_nothing_heavy():
    code = "import sys, bot.cli.main, bot.cli.chat_prompt; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout

    assert {"prompt_toolkit", "numpy", "pydantic", "rich"} & {*modules.split()} == {
        "prompt_toolkit"
    }

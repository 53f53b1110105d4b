import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from model.errors import MenoError
from model.serving.embedded.convert import convert_adapter, convert_model
from tests.fakes.process import MENO, ROOT
from tests.fakes.tiny_models import save_tiny_model

STAGES = ["pretrain", "skills", "reward", "dpo", "rlhf"]
PAIR = {"prompt": "3 bags of 9?", "chosen": "What is in a bag?", "rejected": "27"}


def meno(*words):
    return CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)


def write(path, *rows):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    import torch

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("tiny")
    save_tiny_model(folder, "llama")
    return folder


def test_smoke_runs_every_stage_with_no_data_and_its_adapter_can_be_served(tiny):
    result = meno("train", "run", "smoke", "--model", tiny, "--out", "run")

    assert [line.split(":")[0] for line in result.stdout.splitlines() if " steps" in line] == STAGES
    assert "With no --data" in result.stderr
    config = json.loads(Path("run/adapter/adapter_config.json").read_text())
    assert config["base_model_name_or_path"] == str(tiny)
    assert {"leaks", "relevance", "kl_per_token", "reward_gain"} < set(
        json.loads(Path("run/rlhf/report.json").read_text())["after"]
    )
    convert_model(tiny, Path("base.gguf"))
    convert_adapter(Path("run/adapter"), Path("base.gguf"), Path("adapter.gguf"))

    again = meno("train", "run", "smoke", "--model", tiny, "--out", "run")
    assert (again.stdout, again.stderr.count("done already")) == (result.stdout, len(STAGES))


def test_a_school_with_only_pairs_gets_the_stages_that_use_them(tiny):
    write("data/pairs.jsonl", PAIR)
    Path("data/r.toml").write_text(
        f'[setup]\nmodel = "{tiny}"\n[stages.a]\nkind = "sft"\noptional = true\n'
        f'[stages.b]\nkind = "reward"\nencoder = "{tiny}"\n[stages.c]\nkind = "dpo"\n'
    )

    result = meno("train", "run", "data/r.toml", "--out", "run")
    meno("train", "dpo", "data/pairs.jsonl", "--adapter", "run/adapter", "--out", "more")
    scored = meno("eval", "reward", "data/pairs.jsonl", "--model", "run/b/model", "--json")

    assert "a: left out, for lack of skills.jsonl" in result.stderr
    assert Path("more/adapter/README.md").read_text().count("### dpo") == 2
    assert json.loads(scored.stdout)["prefers_chosen"] == 1


@pytest.mark.parametrize(
    ("chosen", "encoder"), [("What is in a bag?", "all-MiniLM"), ("每袋有几个？", "multilingual")]
)
def test_the_cpu_recipes_reward_gets_an_encoder_that_reads_its_pairs(
    tiny, monkeypatch, chosen, encoder
):
    monkeypatch.setattr("model.training.loading.fetch", lambda *_: tiny)
    write("pairs.jsonl", PAIR, PAIR | {"chosen": chosen})
    words = ["train", "reward", "pairs.jsonl", "--recipe", "cpu", "--out", "reward"]

    meno(*words)

    assert encoder in json.loads(Path("reward/model/reward.json").read_text())["encoder"]
    assert "done already" in meno(*words).stderr


def test_a_bad_row_for_the_last_stage_is_found_before_the_first():
    write("data/texts.jsonl", {"text": "Bees collect nectar."})
    write("data/pairs.jsonl", PAIR)
    write("data/problems.jsonl", {"problem": "3 x 9", "answer": 27}, {"problem": "3 x 8"})

    with pytest.raises(MenoError, match=r'problems.jsonl, line 2: "answer"'):
        meno("train", "run", "cpu", "--data", "data", "--out", "run")
    assert not Path("run/pretrain").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run tpu", "There is no recipe tpu"),
        ("run cpu --data nowhere", "no folder nowhere"),
        ("run cpu --data mine --out run", "nothing to tune on"),
        ("sft nothing.jsonl", "Cannot read nothing.jsonl"),
        ("dpo pairs.jsonl --epochs 0", '"epochs"'),
        ("dpo pairs.jsonl --adapter nowhere", "no LoRA adapter in .*nowhere"),
        ("dpo pairs.jsonl --adapter mine/adapter", "would overwrite"),
        ("dpo pairs.jsonl", "is there already"),
        ("run cpu --data .", "is there already"),
    ],
)
def test_a_mistake_names_its_fix(words, message):
    write("pairs.jsonl", PAIR)
    Path("mine").mkdir()
    write("mine/adapter/adapter_config.json", {"r": 8, "base_model_name_or_path": "m"})

    with pytest.raises(MenoError, match=message):
        meno("train", *words.split(), *["--out", "mine"] * ("--out" not in words))


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "trl", None)

    with pytest.raises(MenoError, match=r"needs trl.*\[train\]"):
        meno("train", "run", "smoke", "--out", "run")


@pytest.mark.skipif(not os.environ.get("MENO_TEST_PROCESSES"), reason="it takes a minute")
def test_smoke_on_two_processes(tiny):
    words = ["train", "run", "smoke", "--model", tiny, "--out", "run", "--processes", "2"]

    said = subprocess.check_output(
        [*MENO, *words], env=os.environ | {"PYTHONPATH": str(ROOT)}, text=True
    )

    assert [line.split(":")[0] for line in said.splitlines() if " steps" in line] == STAGES
    # Four rows in batches of two take one process two steps.
    assert "skills: 4 rows, 1 steps" in said

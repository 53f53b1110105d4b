import json
import os
import subprocess
import sys

import pytest

from model.errors import MenoError
from model.serving.config import ModelConfig
from model.serving.vllm import plan


@pytest.fixture
def adapter(tmp_path):
    folder = tmp_path / "lr=1e-4, run" / "adapter"
    folder.mkdir(parents=True)
    config = {"r": 16, "rank_pattern": {"q_proj": 24}, "base_model_name_or_path": "org/Llama-3.2"}
    (folder / "adapter_config.json").write_text(json.dumps(config))
    return folder


def flag(arguments, name):
    return arguments[arguments.index(name) + 1]


def test_an_adapter_brings_its_model_its_rank_and_its_tool_parser(adapter):
    arguments = plan(ModelConfig(adapter=str(adapter)), None, []).arguments

    assert arguments[2] == "org/Llama-3.2"
    assert flag(arguments, "--max-lora-rank") == "32"
    assert flag(arguments, "--tool-call-parser") == "llama3_json"
    assert json.loads(flag(arguments, "--lora-modules"))["name"] == str(adapter)


def test_only_for_promotions_may_adapters_be_loaded_while_it_runs():
    plain, open_to_them = (plan(ModelConfig(), None, [], promotions=on) for on in (False, True))

    assert "--enable-lora" not in plain.arguments
    assert "VLLM_ALLOW_RUNTIME_LORA_UPDATING" not in plain.environment
    assert flag(open_to_them.arguments, "--max-lora-rank") == "64"
    assert open_to_them.environment["VLLM_ALLOW_RUNTIME_LORA_UPDATING"] == "1"


def test_a_name_without_a_folder_is_explained():
    with pytest.raises(MenoError, match=r"no LoRA adapter in .*tuned"):
        plan(ModelConfig(adapter="tuned"), None, [])


def test_without_vllm_the_message_names_the_extra(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))

    with pytest.raises(MenoError, match=r"\[vllm\]"):
        plan(ModelConfig(), None, []).run()


def test_the_command_becomes_vllm_with_the_key_out_of_sight(adapter, tmp_path, pytestconfig):
    vllm = tmp_path / "vllm"
    vllm.write_text('#!/bin/sh\nprintf "%s\\n" "$VLLM_API_KEY $VLLM_NO_USAGE_STATS" "$@"')
    vllm.chmod(0o755)
    settings = {
        "MENO_MODEL_URL": "http://127.0.0.1:8123/v1",
        "MENO_MODEL": "Qwen/Qwen3-8B",
        "MENO_MODEL_KEY": "sesame",
        "MENO_ADAPTER": "tuned",
        "PYTHONPATH": str(pytestconfig.rootpath),
    }
    meno = f"import sys, bot.cli.main as cli; sys.executable = {str(vllm)!r}; cli.main()"
    words = ["model", "serve", "--adapter", adapter, "--dtype", "half"]

    said = subprocess.check_output([sys.executable, "-c", meno, *words], env=os.environ | settings)

    environment, *arguments = said.decode().splitlines()
    assert environment == "sesame 1"
    assert "sesame" not in arguments
    assert arguments[:2] == ["serve", "Qwen/Qwen3-8B"]
    assert (flag(arguments, "--host"), flag(arguments, "--port")) == ("127.0.0.1", "8123")
    assert json.loads(flag(arguments, "--lora-modules")) == {"name": "tuned", "path": str(adapter)}
    assert "--enable-prefix-caching" in arguments
    assert arguments[-2:] == ["--dtype", "half"]

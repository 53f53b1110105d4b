import json
import re

import yaml

from bot.settings import Settings
from model.serving.config import ModelConfig
from model.serving.vllm import DEFAULT_MODEL, plan


def test_compose_starts_vllm_as_meno_model_serve_does(pytestconfig, tmp_path):
    (tmp_path / "adapter_config.json").write_text(json.dumps({"r": 8}))
    launch = plan(ModelConfig(key="key"), tmp_path, [])
    compose = yaml.safe_load((pytestconfig.rootpath / "deploy/compose.yaml").read_text())
    vllm = compose["services"]["vllm"]

    flags = {word for word in launch.arguments if word.startswith("--")}
    assert flags - set(re.findall(r"--[\w-]+", vllm["command"])) == {
        "--host",
        "--port",
        "--served-model-name",
    }
    assert DEFAULT_MODEL in vllm["command"]
    assert launch.environment.keys() <= vllm["environment"].keys()


def test_every_setting_that_the_deployment_names_exists(pytestconfig):
    files = ("compose.yaml", "Dockerfile", ".env.example", "kubernetes/.env.example")
    text = "".join((pytestconfig.rootpath / "deploy" / file).read_text() for file in files)

    named = {name.lower() for name in re.findall(r"MENO_(\w+)", text)}
    assert "model_url" in named
    assert named <= Settings.model_fields.keys()

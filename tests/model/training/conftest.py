import json

import pytest

from model.training import launch
from model.training.job import Job
from model.training.recipe import Setup
from tests.fakes.tiny_models import save_tiny_model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    launch.prepare()
    import torch

    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("tiny")
    save_tiny_model(folder, "qwen3")
    return folder


@pytest.fixture
def job(tiny, tmp_path):
    def make(stage, rows, name="out", seed=0, **more):
        data = tmp_path / f"{name}.jsonl"
        data.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return Job(stage, Setup(model=str(tiny), rank=4, seed=seed), data, tmp_path / name, **more)

    return make

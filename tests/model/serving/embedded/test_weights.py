import errno
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from model.errors import MenoError
from model.serving.connect import ModelConfig, connect
from model.serving.embedded import convert
from model.serving.embedded.weights import DEFAULTS, ModelCache
from model.serving.hub import NotOnHub, fetch
from tests.fakes.tiny_models import hub

QWEN, SMOLLM = DEFAULTS


@pytest.fixture(autouse=True)
def _downloads(cache, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "downloads"))


def files_of(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def local(name):
    return ModelCache(None, print).model(str(name))


async def test_the_first_choice_comes_from_a_mirror_once_and_is_announced(qwen3):
    gguf = local(qwen3[0]).read_bytes()
    notes = []
    with hub({QWEN: {"Qwen3-4B-Q4_K_M.gguf": gguf, "Qwen3-4B-Q8_0.gguf": None}}) as mirror:
        _, file = ModelCache(mirror, notes.append).default()
    assert file.read_bytes() == gguf

    with hub({}) as empty:
        async with connect(ModelConfig(hub_url=empty), notes.append) as client:
            assert await client.writes("zh")
    assert notes == [
        f"Fetching {QWEN}. This is done once.",
        f"The model is {QWEN}, which writes English and Chinese.",
    ]


def test_the_second_choice_is_taken_and_remembered(qwen3):
    notes = []
    with hub({SMOLLM: files_of(qwen3[0])}) as mirror:
        chosen = ModelCache(mirror, notes.append).default()
    assert chosen[0] == SMOLLM
    assert f"{QWEN} cannot be downloaded from here." in notes

    notes.clear()
    with hub({}) as empty:
        assert ModelCache(empty, notes.append).default() == chosen
    assert notes == []


def test_with_no_model_at_all_the_three_ways_out_are_named():
    with hub({}) as empty, pytest.raises(MenoError, match=r"HUB_URL.*MENO_MODEL .*MODEL_URL"):
        ModelCache(empty, print).default()


def test_a_half_finished_download_is_finished_and_never_used():
    files = {"config.json": b"{}", "model.safetensors": b"weights"}
    with hub({"org/model": files}) as mirror:
        fetch("org/model", ["config.json"], mirror)
        with hub({}) as empty, pytest.raises(NotOnHub, match="MENO_HUB_URL"):
            fetch("org/model", list(files), empty)

        assert files_of(fetch("org/model", list(files), mirror)) == files


def test_two_starts_at_once_convert_once_and_new_weights_convert_again(
    qwen3, tmp_path, monkeypatch
):
    folder, drafts = shutil.copytree(qwen3[0], tmp_path / "model"), []
    real = convert.convert_model
    monkeypatch.setattr(convert, "convert_model", lambda *paths: drafts.append(real(*paths)))

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(local, [folder, folder])
    assert (first, len(drafts)) == (second, 1)

    next(folder.glob("*.safetensors")).touch()
    assert local(folder) != first


def test_a_full_disk_is_named_and_leaves_no_half_model(qwen3, cache, monkeypatch):
    def fill_the_disk(folder, draft):
        draft.write_bytes(b"GGUF")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(convert, "convert_model", fill_the_disk)

    with pytest.raises(MenoError, match=r"No space left on device\. Make room"):
        local(qwen3[0])
    assert {file.suffix for file in cache.iterdir()} <= {".lock"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing.gguf", "There is no file"),
        ("./no/such/folder", "There is no model at"),
        ("notes.txt", "not a GGUF file"),
        (".", "holds no safetensors or GGUF"),
    ],
)
def test_a_wrong_name_is_explained(tmp_path, name, cause):
    (tmp_path / "notes.txt").write_text("hello")

    with pytest.raises(MenoError, match=cause):
        local(name)

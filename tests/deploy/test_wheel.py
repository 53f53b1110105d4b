import json
import os
import subprocess
import sys
from pathlib import Path

PACKAGES = ("agents", "bot", "model", "prompts")


def files_under(root):
    found = (path for package in PACKAGES for path in (root / package).rglob("*"))
    return {p.relative_to(root) for p in found if p.is_file() and "__pycache__" not in p.parts}


def test_the_wheel_holds_every_file_and_chats_outside_the_checkout(pytestconfig, tmp_path, model):
    root, site = pytestconfig.rootpath, tmp_path / "site"
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=root, check=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile"]
    subprocess.run([*install, "--target", site, *tmp_path.glob("*.whl")], check=True)
    assert files_under(site) == files_under(root)

    # A user's own folder of that name must not be taken for ours.
    Path("model").mkdir()
    Path("model/__init__.py").write_text("raise SystemExit('shadowed')")
    # Shows that the installed copy is the one that runs.
    words = site / "prompts/phrases/qa.toml"
    words.write_text(words.read_text("utf-8").replace("own memory", "own wheel"), "utf-8")
    model.always_say("Air scatters blue light.")
    chat = subprocess.run(
        [site / "bin/meno", "chat", "--json"],
        input=b'{"text": "Why is the sky blue?"}',
        env={**os.environ, "PYTHONPATH": str(site), "MENO_MODEL_URL": model.url},
        stdout=subprocess.PIPE,
        check=True,
    )
    [reply] = json.loads(chat.stdout)["messages"]
    assert "own wheel" in reply["text"] and "scatters" in reply["text"]

"""How soon the command is of use, beside importing the libraries that it is built on.

python -m benchmarks.start [RUNS]
"""

import os
import pty
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.fakes.model_server import ScriptedModel

MENO = str(Path(sys.executable).with_name("meno"))
QUESTION = b'{"text": "Why is the sky blue?"}\n'


def to_exit(*command):
    subprocess.run(command, check=True, capture_output=True)


def to_prompt():
    ours, theirs = pty.openpty()
    child = subprocess.Popen([MENO, "chat"], stdin=theirs, stdout=theirs, stderr=theirs)
    shown = b""
    while b">" not in shown:
        shown += os.read(ours, 4096)
    return child


def to_answer():
    child = subprocess.Popen(
        [MENO, "chat", "--json"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    child.stdin.write(QUESTION)
    child.stdin.flush()
    assert b"scatters" in child.stdout.readline()
    return child


def main(runs):
    measures = {
        "meno --help": lambda: to_exit(MENO, "--help"),
        "meno chat, to its prompt": to_prompt,
        "meno chat, to its first answer": to_answer,
        "importing langchain-openai and LangGraph": lambda: to_exit(
            sys.executable, "-c", "import langchain_openai, langgraph.graph"
        ),
    }
    times = {name: [] for name in measures}
    with ScriptedModel() as model, tempfile.TemporaryDirectory() as home:
        model.always_say("Air scatters blue light.")
        os.environ.update(MENO_MODEL_URL=model.url, MENO_HOME=home, MENO_WEB_SEARCH="off")
        for _ in range(runs):
            for name, measure in measures.items():
                start = time.perf_counter()
                child = measure()
                times[name].append(time.perf_counter() - start)
                if child:
                    child.kill()
                    child.wait()
    for name, seconds in times.items():
        print(f"{name}: {statistics.median(seconds):.2f} s, the median of {runs}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)

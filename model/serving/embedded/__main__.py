"""The child process: it fetches, converts and serves a model until its standard input closes.

It reads one JSON line of settings, and writes lines of `note`, then `ready` or `error`.
"""

import json
import os
import sys
import threading
from pathlib import Path
from typing import Any, TextIO

from model.errors import MenoError
from model.serving.adapter import Adapter
from model.serving.embedded.engine import Engine
from model.serving.embedded.weights import ModelCache


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with os.fdopen(os.dup(1), "w", buffering=1) as parent:
        os.dup2(2, 1)  # so that no library's print is taken for a report
        try:
            _serve(order, parent)
        except MenoError as error:
            _report(parent, error=str(error))
        except OSError as error:
            _report(parent, error=f"The embedded model cannot start: {error}.")


def _serve(order: dict[str, Any], parent: TextIO) -> None:
    cache = ModelCache(order["hub_url"], lambda note: _report(parent, note=note))
    name, adapter = order["name"], order["adapter"]
    if not name and adapter and not Path(adapter).expanduser().is_file():
        name = Adapter.read(Path(adapter)).base
    name, model = (name, cache.model(name)) if name else cache.default()
    tuning = cache.adapter(adapter, model) if adapter else None
    served = f"{name} with the adapter {adapter}" if adapter else name
    engine = Engine(served, model, tuning, order["key"], order["slots"])
    ready = {
        "url": f"{engine.address}/v1",
        "model": served,
        "chinese": "qwen" in Path(name).name.lower() or engine.knows_chinese(),
        "reads_tools": engine.reads_tools(),
    }
    _report(parent, ready=ready)
    threading.Event().wait()


def _report(parent: TextIO, **report: object) -> None:
    print(json.dumps(report), file=parent)


def _end_with_parent() -> None:
    """However the parent ends, even by SIGKILL, the system closes its end of this pipe."""
    while os.read(0, 1):
        pass
    os._exit(0)


if __name__ == "__main__":
    main()

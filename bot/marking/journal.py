"""The slow results of `meno essay mark`, kept as they come so that a rerun takes up the work."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._entries: dict[str, str] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            # The last line may have been cut off.
            with suppress(ValueError):
                self._entries.update(json.loads(line))

    def get(self, kind: str, source: bytes) -> str | None:
        return self._entries.get(_key(kind, source))

    def put(self, kind: str, source: bytes, result: str) -> None:
        self.path.touch(mode=0o600)
        with self.path.open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps({_key(kind, source): result}))

    def finish(self) -> None:
        self.path.unlink(missing_ok=True)


def _key(kind: str, source: bytes) -> str:
    return f"{kind}:{hashlib.sha256(source).hexdigest()}"

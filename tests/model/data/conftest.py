import json

import pytest


@pytest.fixture
def jsonl(tmp_path):
    def write(*rows, name="in.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"

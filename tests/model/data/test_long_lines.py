import gzip

import pytest

from model.data.jsonl import LONGEST_LINE, read_lines
from model.errors import MenoError


def test_a_line_past_the_limit_is_named_and_not_read_whole(tmp_path):
    file = tmp_path / "rows.jsonl.gz"
    file.write_bytes(gzip.compress(b"{}\n" + b"x" * (LONGEST_LINE + 1), compresslevel=1))

    with pytest.raises(MenoError, match="line 2 reaches the limit"):
        list(read_lines(file))

"""What a pass over training data kept, and why the rest went."""

from collections import Counter
from dataclasses import dataclass, field

from pydantic import BaseModel

_LINES_SHOWN = 5


class Dropped(BaseModel):
    """None of the row's words, so that the list may be shared."""

    line: int
    reason: str
    # The line of the row that was kept in its place.
    twin: int | None = None


@dataclass
class Report:
    read: int = 0
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    # The dropped rows that have a line of their own, which a built example has not.
    rows: list[Dropped] = field(default_factory=list)
    # Whatever else the pass counts, such as the details that it removed.
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def drop(self, line: int, reason: str, twin: int | None = None) -> None:
        self.dropped[reason] += 1
        self.rows.append(Dropped(line=line, reason=reason, twin=twin))

    def __str__(self) -> str:
        lines = [f"Read {self.read} rows and wrote {self.kept}."]
        lines += [f"{count:8}  {what}" for what, count in sorted(self.counts.items())]
        lines += [
            f"{count:8}  dropped: {reason}{self._where(reason)}"
            for reason, count in self.dropped.most_common()
        ]
        return "\n".join([*lines, *self.notes])

    def _where(self, reason: str) -> str:
        lines = sorted(row.line for row in self.rows if row.reason == reason)
        shown = ", ".join(map(str, lines[:_LINES_SHOWN])) + ", ..." * (len(lines) > _LINES_SHOWN)
        return f" (line{'s' * (len(lines) > 1)} {shown})" if lines else ""

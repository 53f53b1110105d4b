"""What a pass over training data kept, and why the rest went."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Report:
    read: int = 0
    kept: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    # Whatever else the pass counts, such as the details that it removed.
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        lines = [f"Read {self.read} rows and wrote {self.kept}."]
        lines += [f"{count:8}  {what}" for what, count in sorted(self.counts.items())]
        lines += [f"{count:8}  dropped: {why}" for why, count in self.dropped.most_common()]
        return "\n".join([*lines, *self.notes])

"""Logs that hold no secret and no pupil's words."""

import logging
import traceback
from collections.abc import Sequence
from types import TracebackType

from model.errors import MenoError

ExcInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class DiscreetFormatter(logging.Formatter):
    def __init__(self, secrets: Sequence[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = sorted(secrets, key=len, reverse=True)

    def format(self, record: logging.LogRecord) -> str:
        if not record.name.startswith(("bot.", "agents.", "model.")):
            # A library may quote the message it was handling, so only the place is kept.
            where = f"see {record.filename}, line {record.lineno}"
            record = logging.makeLogRecord({**vars(record), "msg": where, "args": None})
        # Another handler may have cached the whole exception text.
        record.exc_text = None
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line

    def formatException(self, ei: ExcInfo) -> str:
        """The type and the frames. Only our own errors' messages are known to quote nobody."""
        error = ei[1]
        if isinstance(error, MenoError):
            return str(error)
        cause = f", from {type(error.__cause__).__name__}" if error and error.__cause__ else ""
        return f"{''.join(traceback.format_tb(ei[2]))}{type(error).__name__}{cause}"


def start_logging(secrets: Sequence[str], level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(secrets))
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler], force=True)
    for package in ("bot", "agents", "model"):
        logging.getLogger(package).setLevel(level)

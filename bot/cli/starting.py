"""The start of a command that takes turns, most of which is importing."""

import gc
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bot.logs import start_logging
from bot.settings import Settings, load_settings
from model.errors import MenoError


def read_settings(log_level: int = logging.ERROR) -> Settings:
    settings = load_settings()
    start_logging(settings.secrets, log_level)
    return settings


@contextmanager
def importing(settings: Settings) -> Iterator[None]:
    """Imports leave no garbage worth looking for, and leave a core free for the vocabulary."""
    gc.disable()
    from model.serving.encoders import Embedder

    def load_vocabulary() -> None:
        # The embedder that takes the turns shares the vocabulary, and reports any failure.
        with suppress(MenoError):
            Embedder(settings.embedder, settings.hub_url).load()

    threading.Thread(target=load_vocabulary, daemon=True).start()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.settings import Settings

LONDON = ZoneInfo("Europe/London")


@pytest.fixture
def settings(_isolated):
    return Settings(timezone=LONDON)


@pytest.fixture
def clock(time_machine):
    """Starts on Monday 4 January at nine, and moves to a day of that month in London."""

    def move(day, hour, minute=0):
        time_machine.move_to(datetime(2027, 1, day, hour, minute, tzinfo=LONDON).timestamp())

    move(4, 9)
    return move

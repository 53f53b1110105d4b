"""The hours in which Meno may write to a child unasked. Each time is in her class's zone."""

from datetime import datetime, time, timedelta

MORNING, EVENING, BEDTIME = time(7), time(19), time(21)


def is_night(moment: datetime) -> bool:
    return not MORNING <= moment.time() < BEDTIME


def morning_after(night: datetime) -> datetime:
    day = night.date() + timedelta(days=night.time() >= BEDTIME)
    return datetime.combine(day, MORNING, night.tzinfo)


def evening_before(night: datetime) -> datetime:
    day = night.date() - timedelta(days=night.time() < MORNING)
    return datetime.combine(day, EVENING, night.tzinfo)

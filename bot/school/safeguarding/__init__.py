"""What follows a sign of danger: help for the pupil at once, and an adult who must answer."""

from bot.school.safeguarding.adults import check
from bot.school.safeguarding.care import respond, weigh
from bot.school.safeguarding.commands import COMMANDS
from bot.school.safeguarding.reminders import remind

__all__ = ["COMMANDS", "check", "remind", "respond", "weigh"]

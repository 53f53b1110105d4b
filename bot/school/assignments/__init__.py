"""Set problems, whose answers stay locked until they are due."""

from bot.school.assignments.commands import COMMANDS
from bot.school.assignments.locks import locks_for

__all__ = ["COMMANDS", "locks_for"]

"""Work that a teacher sets: problems whose answers stay locked, quizzes and essays."""

from bot.school.assignments.chasing import chase
from bot.school.assignments.commands import COMMANDS
from bot.school.assignments.locks import locks_for
from bot.school.assignments.notices import with_reach
from bot.school.assignments.progress import Standing, standings
from bot.school.assignments.records import (
    Assignment,
    SetProblem,
    assignments_of,
    problems_of_classes,
)
from bot.school.assignments.remarking import Remarking, change_key

__all__ = [
    "COMMANDS",
    "Assignment",
    "Remarking",
    "SetProblem",
    "Standing",
    "assignments_of",
    "change_key",
    "chase",
    "locks_for",
    "problems_of_classes",
    "standings",
    "with_reach",
]

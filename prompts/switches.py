"""The one value that selects a skill, renders the system prompt and gates the tools."""

import re
from dataclasses import asdict, dataclass, fields
from typing import Literal, Self

from prompts.language import Language
from prompts.templates import render

Mode = Literal["qa", "socratic", "essay", "support", "quiz", "summary"]

_LABELS = {
    "web_search": "Web search",
    "calculators": "Calculators",
    "inner_thought": "Inner Thought",
    "general": "General",
    "psychology": "Psychology",
    "socrates": "Socrates",
    "essay": "Essay",
    "quiz": "Quiz",
    "summary": "Summary",
}
_MODES: dict[str, Mode] = {
    "psychology": "support",
    "socrates": "socratic",
    "essay": "essay",
    "quiz": "quiz",
    "summary": "summary",
}
_SWITCH_LINE = re.compile(
    rf"-[ \t]*({'|'.join(_LABELS.values())})[ \t]*[:：][ \t]*(enable|disable)", re.IGNORECASE
)


@dataclass(frozen=True, kw_only=True)
class Switches:
    """EduChat's six switches, and three for the skills that it selects by other means."""

    web_search: bool = False
    calculators: bool = False
    inner_thought: bool = False
    general: bool = False
    psychology: bool = False
    socrates: bool = False
    essay: bool = False
    quiz: bool = False
    summary: bool = False

    @classmethod
    def all_on(cls) -> Self:
        return cls(**{field.name: True for field in fields(cls)})

    @staticmethod
    def stated_in(system_prompt: str) -> dict[str, bool]:
        """The switches that a prompt in EduChat's format sets, by field name."""
        names = {label.lower(): name for name, label in _LABELS.items()}
        return {
            names[label.lower()]: state.lower() == "enable"
            for label, state in _SWITCH_LINE.findall(system_prompt)
        }

    def __and__(self, other: Self) -> Self:
        return type(self)(**{name: on and vars(other)[name] for name, on in vars(self).items()})

    @property
    def mode(self) -> Mode:
        return next((mode for name, mode in _MODES.items() if getattr(self, name)), "qa")

    def system_prompt(self, language: Language, grade: int | None = None) -> str:
        """The same bytes in training and in serving."""
        lines = {_LABELS[name]: on for name, on in asdict(self).items()}
        return render("system", language, switches=lines, mode=self.mode, grade=grade)

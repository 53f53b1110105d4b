"""The skills. A new one is a module, a prompt, a test and a line here."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from agents.outcome import Outcome
from agents.skills.essay import assess
from agents.skills.qa import answer
from agents.skills.quiz import take_quiz
from agents.skills.small_talk import small_talk
from agents.skills.socratic import teach
from agents.skills.summary import summarise
from agents.skills.support import listen
from agents.turn import Turn
from prompts import Switches


class Skill(NamedTuple):
    run: Callable[[Turn], Awaitable[Outcome]]
    switches: Switches
    # Its replies are about the pupil herself, so it does not run in a group.
    private: bool = False


SKILLS = {
    "qa": Skill(answer, Switches(general=True, web_search=True, calculators=True)),
    "small_talk": Skill(small_talk, Switches(general=True)),
    "socratic": Skill(teach, Switches(socrates=True, calculators=True, inner_thought=True)),
    "essay": Skill(assess, Switches(essay=True), private=True),
    "support": Skill(listen, Switches(psychology=True), private=True),
    "quiz": Skill(take_quiz, Switches(quiz=True)),
    "summary": Skill(summarise, Switches(summary=True)),
}

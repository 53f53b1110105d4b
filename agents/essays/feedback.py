"""An assessment in words, as a pupil reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from agents.essays.coaching import SIDES, Coaching, Side
from agents.essays.remarks import Remark
from agents.essays.standard import Score, Standard
from agents.essays.standouts import Standout
from prompts import Language, phrase

# Who stands behind the score: nobody, her teacher's other marks, or her teacher.
Basis = Literal["estimate", "standard", "teacher"]


@dataclass(frozen=True)
class Feedback:
    """Each part is reply markup."""

    standard: Standard
    score: Score
    basis: Basis
    coaching: Coaching
    language: Language

    def opening(self) -> str:
        best = self.coaching.standouts[:1]
        return paragraphs(
            *(self._say("best", standout=self.standout(each)) for each in best),
            self.scores(),
            self.advice(),
        )

    def advice(self) -> str:
        return self._say("priorities", points=self.priorities())

    def scores(self) -> str:
        scale = self.standard.scale
        return self._say(
            "score",
            basis=self.basis,
            overall=scale.show(self.score.overall),
            scale=scale,
            traits={name: scale.show(value) for name, value in self.score.traits.items()},
            marks=self.standard.marks_behind,
        )

    def priorities(self) -> list[str]:
        return [point.say(self.language) for point in self.coaching.priorities]

    def standout(self, standout: Standout) -> str:
        why = phrase(f"coaching.{standout.craft}", self.language, words=standout.words)
        return self._say("quoted", quote=standout.quote, comment=why)

    def remarks(self, remarks: Sequence[Remark]) -> str:
        return self._say("remarks", remarks=remarks) if remarks else ""

    def comment(self, side: Side, with_priorities: bool = True) -> str:
        """What works on one side of the essay, then what to do next."""
        strengths = [point for point in self.coaching.strengths if point.side == side]
        needs = [point for point in self.coaching.needs if point.side == side]
        shown = [point for point in needs[:4] if point.urgency >= 0.6] or needs[:1]
        if not with_priorities:
            shown = [point for point in shown if point not in self.coaching.priorities]
        return "\n".join(point.say(self.language) for point in [*strengths, *shown])

    def sides(self, with_priorities: bool = True) -> str:
        comments = {side: self.comment(side, with_priorities) for side in SIDES}
        return paragraphs(
            *(self._say("side", side=side, comment=said) for side, said in comments.items() if said)
        )

    def whole(self) -> str:
        traits = self.score.traits
        strongest, weakest = (
            max(traits, key=traits.__getitem__),
            min(traits, key=traits.__getitem__),
        )
        is_even = traits[strongest] - traits[weakest] < self.standard.spread / 3
        return self._say("even" if is_even else "uneven", strongest=strongest, weakest=weakest)

    def details(self) -> str:
        scale = self.standard.scale
        next_levels = {
            criterion.name: level
            for criterion in self.standard.rubric.criteria
            if criterion.name in self.score.traits
            and (level := criterion.next_level(self.score.traits[criterion.name], scale))
        }
        others = list(map(self.standout, self.coaching.standouts[1:]))
        return paragraphs(
            self._say("whole", comment=self.whole()),
            self.sides(),
            self._say("standouts", standouts=others) if others else "",
            self._say("next_levels", levels=next_levels) if next_levels else "",
        )

    def _say(self, name: str, **values: object) -> str:
        return phrase(f"essay.{name}", self.language, **values)


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))

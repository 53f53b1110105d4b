"""One turn's searches for one question. Only what passes the self-check comes back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from agents.guards.unfit import is_unfit
from agents.outcome import Source
from agents.tools.privacy import keywords_without, topic_of
from agents.tools.screening import screened, without_instructions
from agents.tools.self_check import SNIPPETS, Verdict, self_check
from agents.tools.terms import terms
from agents.turn import Turn

LOOKED_THROUGH = 30


@dataclass
class Lookup:
    turn: Turn
    question: str
    # Whether there was any material to look in, helpful or not.
    searched_library: bool = False
    searched_web: bool = False

    async def in_library(
        self, keywords: str = "", *, sought: Callable[[Source], bool] | None = None
    ) -> list[Source]:
        """In the library's order, which weighs more than the self-check's score does.

        The first passage that is `sought` goes to the front, from however far down.
        """
        if self.turn.library is None or not terms(self.question):
            return []
        limit = LOOKED_THROUGH if sought else SNIPPETS
        found = await self.turn.library.search(keywords or self.question, limit)
        self.searched_library |= bool(found)
        ahead = list(islice(filter(sought, found), 1)) if sought else []
        found = list(dict.fromkeys([*ahead, *found]))[:SNIPPETS]
        verdicts = await self._helpful([without_instructions(hit) for hit in found], keywords)
        return [verdict.source for verdict in verdicts]

    async def on_web(self, keywords: str = "") -> list[Source]:
        turn = self.turn
        if keywords:
            said = "\n".join([*(past.pupil for past in turn.conversation.history), turn.text])
            query = keywords_without(keywords, said, turn.names)
        else:
            query = topic_of(self.question, turn.names)
        if not turn.switches.web_search or not query or is_unfit(query):
            return []
        hits = await turn.toolkit.web.search(query, turn.language)
        self.searched_web = True
        fit = [source for hit in hits if (source := screened(hit))]
        asked = set(terms(query))
        fit.sort(key=lambda hit: -len(asked.intersection(terms(hit.text))))
        verdicts = await self._helpful(fit[:SNIPPETS], keywords)
        return [verdict.source for verdict in sorted(verdicts, key=lambda v: -v.score)]

    async def _helpful(self, found: Sequence[Source], keywords: str) -> list[Verdict]:
        # The pupil's words may be why the first search missed, so the model's take their place.
        question = keywords or self.question
        sources = [source for source in found if source.text.strip()]
        return [v for v in await self_check(question, sources, self.turn.toolkit) if v.helpful]

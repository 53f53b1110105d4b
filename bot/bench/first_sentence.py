"""A cited answer's first sentence, beside EduChat's whole recipe with its self-check."""

from agents.evals.educhat import answer_as_educhat
from agents.evals.qa import Answered, Recipe, ask, summarise, warm_up
from agents.evals.questions import QuestionSet, evenly, with_answer
from agents.skills.qa import answer
from agents.turn import Toolkit

_RECIPES: dict[str, Recipe] = {"meno": answer, "educhat": answer_as_educhat}


async def race(questions: QuestionSet, limit: int, toolkit: Toolkit) -> dict[str, object]:
    answers: dict[str, list[Answered]] = {name: [] for name in _RECIPES}
    shelf = questions.shelve(toolkit.embedder, toolkit.reranker)
    for encoder in (toolkit.reranker, toolkit.verifier):
        encoder.load()
    # Turn about, so that any other load on the machine falls on both alike.
    for row in evenly(questions.rows, limit):
        for name, recipe in _RECIPES.items():
            await warm_up(row, toolkit)
            answers[name].append(await ask(row, recipe, with_answer(row, shelf), toolkit))
    ours, theirs = summarise(answers["meno"]), summarise(answers["educhat"])
    sooner = theirs.median_first_sentence_seconds / ours.median_first_sentence_seconds
    return {"meno": vars(ours), "educhat": vars(theirs), "first_sentence_times_sooner": sooner}

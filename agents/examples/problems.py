"""A problem with its answer and working, and what each step of the working finds."""

import re
from functools import cached_property
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from agents.maths.keys import Key, read_key
from agents.maths.marking import Mark, mark
from agents.maths.problem import read_problem
from agents.maths.reading import numbers_in
from agents.maths.steps import first_slip
from agents.turn import Lock
from prompts import Language, detect_language, phrase
from prompts.markup import unescape

LONGEST_PROBLEM = 2000

# GSM8K's notes for a calculator, as in "48/2 = <<48/2=24>>24".
_NOTE = re.compile(r"<<[^<>]*>>")
_FIGURE = r"\d(?:[\d,]*\d)?(?:\.\d+)?"
_LEAD = re.compile(
    r"^(?:(?:so|then|thus|therefore|now|next|finally|first|and|but|that means|this means"
    r"|in total|altogether)\b,?\s(?:that\s)?)+",
    re.IGNORECASE,
)
_TOLD_TO_FIND = re.compile(r"(?:find|calculate|work out) ((?:the|how) [^\d:]{5,80}):", re.I)
# "Ann sold 48 / 2 = 24 clips in May", or "Ann sold 24 clips in May because 48 / 2 = 24".
_STATES = re.compile(
    rf"(?P<before>[A-Za-z'’ -]{{5,70}}?)(?: a total of)?:? "
    rf"(?:[$(.\d](?:[\d.,$%()\s+*/x×÷–-]|\b[a-z/]+(?= ?[=+*/x×÷–-]))*= ?)?"
    rf"(?P<money>\$)?{_FIGURE}(?P<after>(?: [A-Za-z'’-]+){{0,10}}?)(?:\.?$| because )"
)
_ENDS_THE_NOUN = re.compile(
    r" (?=(?:an?|in|on|at|to|for|from|per|each|every|left|with|by|after|before|during|that|than"
    r"|altogether|total|now|today|this|last|old|long|tall|away|over|as|when|if|into|of|remaining)\b)"
)
_IS_NO_STATEMENT = re.compile(
    r"\b(?:an?|the|of|to|for|by|in|on|at|with|and|so|if|since|because|then|us|we)$"
    r"|^(?:if|since|when|after|to|by|let|find|calculate|convert|double|add|subtract|multiply"
    r"|divide|[a-z]+ing)\b|\b(?:which|that|so|means)\b",
    re.IGNORECASE,
)
_IS = re.compile(r"(the .+) (?:is|was|are|were|will be|would be)", re.IGNORECASE)
_OPENS_A_SENTENCE = re.compile(
    r"^(?:The|He|She|They|It|There|His|Her|Their|Each|An?|On|In|For|This|That|Together|All)\b"
)
_HAN_STATES = re.compile(
    rf"(?:所以|那么|因此)?，?(?P<before>[\u3400-\u9fff]{{2,20}})：? ?[(（\d][^=]*= ?{_FIGURE}"
    r" ?[（(]?(?P<unit>[\u3400-\u9fff]{0,8})[)）]?。?$"
)


class SubQuestion(BaseModel):
    question: str
    step: str


class SolvedProblem(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    problem: str = Field(
        validation_alias=AliasChoices("problem", "question"),
        min_length=1,
        max_length=LONGEST_PROBLEM,
    )
    answer: str = Field(min_length=1, max_length=200)
    # One step a line; for a question in words, an explanation.
    solution: str = Field("", max_length=LONGEST_PROBLEM)
    socratic_steps: list[SubQuestion] = []

    @model_validator(mode="before")
    @classmethod
    def _from_any_set(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if given.keys() & {"options", "choices"}:
            raise PydanticCustomError("choices", "the answer of a multiple choice is no key")
        solution, marked, answer = str(given.get("answer")).rpartition("####")
        return {**given, "solution": solution, "answer": answer} if marked else given

    @cached_property
    def language(self) -> Language:
        return detect_language(self.problem)

    @cached_property
    def key(self) -> Key:
        return read_key(self.answer, read_problem(self.problem))

    @cached_property
    def is_numerical(self) -> bool:
        return read_problem(self.problem).is_numerical

    @property
    def lock(self) -> Lock:
        """Set as homework, so that the guard knows what must not be said."""
        return Lock("example", self.problem, self.answer)

    @cached_property
    def steps(self) -> list[str]:
        lines = (" ".join(line.split()) for line in _NOTE.sub("", self.solution).splitlines())
        return [line for line in lines if line and line != self.answer]

    @property
    def written_out(self) -> str | None:
        """The working and its answer. None for a calculation whose working does not reach it."""
        if self.is_numerical and not numbers_in(self.answer) <= numbers_in(" ".join(self.steps)):
            return None
        answer = unescape(phrase("examples.answer", self.language, answer=self.answer))
        return "\n".join([*self.steps, answer])

    def is_solved_by(self, working: str) -> bool:
        """It reaches the answer, and no calculation in it is false."""
        slip = first_slip(working.splitlines(), read_problem(self.problem))
        return mark(working, self.key) is Mark.RIGHT and slip is None

    def sub_question(self, step: str) -> str | None:
        """The material's own question that leads to this step."""
        asked = (
            sub.question
            for sub in self.socratic_steps
            if " ".join(_NOTE.sub("", sub.step).split()) == step
        )
        return next(asked, None)


def what_it_finds(step: str) -> str | None:
    """A clause with no number, such as "how many clips Ann sold in May", if the step is plain."""
    if said := _HAN_STATES.match(step):
        return f"{said['before']}多少{said['unit']}"
    step = _LEAD.sub("", step)
    told = _TOLD_TO_FIND.match(step)
    clause = told[1] if told else _as_a_clause(step)
    return clause if clause and not numbers_in(clause) - {1} else None


def _as_a_clause(step: str) -> str | None:
    """An indirect question keeps the order of the statement, so no verb has to be changed."""
    if not (said := _STATES.match(step)):
        return None
    before = _OPENS_A_SENTENCE.sub(lambda word: word[0].lower(), said["before"].strip())
    if " " not in before or _IS_NO_STATEMENT.search(before):
        return None
    if named := _IS.fullmatch(before):
        return named[1]
    if said["money"]:
        return f"how much {before}{said['after']}"
    noun, *rest = _ENDS_THE_NOUN.split(said["after"], maxsplit=1)
    is_plural = noun.endswith(("s", "people", "feet", "children", "fish", "men"))
    return " ".join([f"how many{noun}", before, *rest]) if is_plural else None

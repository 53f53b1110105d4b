"""The model words a form, a subgraph at a time, and code checks that it asks what the form does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from agents.guards.unfit import is_unfit
from agents.quizzes.chain import one_line
from agents.quizzes.facts.demonstrations import Demonstration
from agents.quizzes.facts.forms import Entity, Operation, Relation, growth, within, written
from agents.quizzes.facts.plain import Plain
from agents.quizzes.options import holds, wording
from agents.quizzes.question import LONGEST_STEM
from agents.quizzes.statements import language_of
from agents.quizzes.stems import is_markup
from agents.tools.claims import figures
from agents.tools.terms import units
from model.errors import ModelError
from model.serving.client import ChatModel
from prompts import Language, render
from prompts.language import HAN

_TOKENS_A_STEP = 45
_A_PART = re.compile("Part:|部分：")
# A question must have the words of each of its operators, and those of no other.
_OPERATORS = {
    "COUNT": r"\bhow many\b|\bnumber of\b|几|多少[个种位]",
    "ARGMAX": r"\b(?:(?<!at )most|(?:great|larg|high|bigg|long|lat|heavi|tall|fast)est|last)\b"
    r"|最[大高多长晚重快]",
    "ARGMIN": r"\b(?:(?<!at )least|(?:small|low|few|short|earli|light|slow)est|first)\b"
    r"|最[小低少短早轻慢]",
    "gt": r"\b(?:(?:greater|more|higher|larger) than|over|above|after)\b|[大高多]于|超过",
    "lt": r"\b(?:(?:less|fewer|lower|smaller) than|under|below|before)\b|[小低少]于",
    "ge": r"\bat least\b|至少",
    "le": r"\bat most\b|至多",
}
_DENIAL = re.compile(r"\b(?:not|no|never|except|without|second|third|or equal)\b|n['’]t|不|没|除")
_FRAME = frozenset(
    units(
        "one among following used uses located belong value greatest largest highest biggest most "
        "smallest lowest least fewest earliest latest greater more less fewer higher lower "
        "中 个 种 条 座 颗 位 里 最 大 小 高 低 多 少 于 有"
    )
)


@dataclass(frozen=True)
class Wording:
    model: ChatModel
    shown: Sequence[Demonstration]
    language: Language
    # False is standard prompting: a form, and at once its question.
    by_steps: bool = True

    def prompt(self, form: Operation) -> list[BaseMessage]:
        messages: list[BaseMessage] = [SystemMessage(render("setting/forms", self.language))]
        for each in self.shown:
            messages += [self._request(each.form), AIMessage(self.worked(each))]
        return [*messages, self._request(form)]

    def worked(self, demonstration: Demonstration) -> str:
        *inner, _ = self._steps(demonstration.form)
        return self._labelled(list(map(Plain(self.language).noun, inner)), demonstration.question)

    async def ask(self, form: Operation) -> str:
        """The question that the steps lead to, or nothing."""
        # A small model may take a step more than it was given.
        steps = len(self._steps(form)) + self.by_steps
        stop = ["\n\n"] if self.by_steps else ["\n"]
        try:
            reply = await self.model.complete(
                self.prompt(form), max_tokens=_TOKENS_A_STEP * steps, stop=stop
            )
        except ModelError:
            return ""
        lines = reply.strip().splitlines()
        return one_line(next((line for line in lines if not _A_PART.match(line)), ""))

    def _steps(self, form: Operation) -> list[Operation]:
        return (growth(form) if self.by_steps else []) or [form]

    def _request(self, form: Operation) -> HumanMessage:
        *inner, whole = map(written, self._steps(form))
        return HumanMessage(self._labelled(inner, whole))

    def _labelled(self, parts: Sequence[str], whole: str) -> str:
        if not self.by_steps:
            return whole
        return render("setting/steps", self.language, parts=parts, whole=whole)


def language_of_form(form: Operation) -> Language:
    """That of its relations, since an English table may list Chinese words."""
    relations = (part.name for part in within(form) if isinstance(part, Relation))
    return "zh" if any(map(HAN.search, relations)) else "en"


def by_rule(form: Operation) -> str:
    return Plain(language_of_form(form)).question(form)


def is_faithful(question: str, form: Operation, answers: Sequence[str]) -> bool:
    """It names the form's entities, has its operators, and adds no figure, denial or answer."""
    parts = list(within(form))
    entities = [part.name for part in parts if isinstance(part, Entity)]
    used = {part.operator for part in parts if isinstance(part, Operation)}
    plain = by_rule(form)
    return (
        question.endswith(("?", "？"))
        and len(re.findall("[?？]", question)) <= max(len(re.findall("[?？]", plain)), 1)
        and len(question) <= LONGEST_STEM
        and language_of(question) == language_of(plain)
        and all(holds(question, name) for name in entities)
        and used & _OPERATORS.keys() <= _operators_in(question) <= _operators_in(plain)
        and figures(question) <= figures(plain)
        and len(_DENIAL.findall(question)) <= len(_DENIAL.findall(plain))
        and not any(holds(question, each) and not holds(plain, each) for each in answers)
        and not (is_markup(question) or is_unfit(question))
    )


def keeps_the_key(question: str, form: Operation) -> bool:
    """For a computed key, also: its relations, the same way round, and no words of its own."""
    plain = by_rule(form)
    relations = [part.name for part in within(form) if isinstance(part, Relation)]
    entities = [part.name for part in within(form) if isinstance(part, Entity)]
    # "France is the capital of what?" has the very words of "What is the capital of France?"
    in_order = [*relations, *entities[:1]] if form.operator == "JOIN" else relations
    return (
        set(units(question)) <= set(units(plain)) | _FRAME
        and all(holds(question, name) for name in relations)
        and _order(in_order, question) == _order(in_order, plain)
        and not re.match(r"(?:is|are|does|do|was|why|when|where)\b", question, re.IGNORECASE)
        and not re.search(r"\bis .* the .* of\?|吗", question)
    )


def _operators_in(text: str) -> set[str]:
    return {name for name, words in _OPERATORS.items() if re.search(words, text, re.IGNORECASE)}


def _order(names: Sequence[str], text: str) -> list[str]:
    words = f" {' '.join(wording(text))} "
    return sorted(names, key=lambda name: words.find(f" {' '.join(wording(name))} "))

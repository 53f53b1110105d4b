"""Everything that a skill may know and use in one turn."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from langchain_core.messages import SystemMessage

from agents.conversation import Conversation
from agents.outcome import Source
from agents.quizzes.sitting import QuizBank
from agents.tools.web import WebSearch
from agents.tools.working import Workings
from model.serving.client import ChatModel
from model.serving.defaults import STYLE_READER
from model.serving.encoders import Embedder, Reader, Reranker
from prompts import Language, Switches
from prompts.switches import Mode


class Library(Protocol):
    """The material that this pupil may see."""

    async def search(self, query: str, limit: int) -> Sequence[Source]:
        """The best passages first, whether or not any of them helps."""


@dataclass(frozen=True)
class Lock:
    """A set problem with the teacher's key, and how far this pupil has got with it."""

    id: str
    problem: str
    answer: str
    locked: bool = True
    found: bool = False
    bare_guesses: int = 0
    # False when it was set for other pupils: she is guarded by it, but never shown it.
    hers: bool = True


@dataclass(frozen=True)
class Correction:
    """A teacher's answer to a question, which holds for her whole class."""

    label: str
    question: str
    answer: str


@dataclass(frozen=True, kw_only=True)
class Toolkit:
    """What the process holds for all turns."""

    model: ChatModel
    embedder: Embedder
    reranker: Reranker
    verifier: Reader = field(default_factory=Reader)
    style_reader: Embedder = field(default_factory=lambda: Embedder(STYLE_READER))
    web: WebSearch
    workings: Workings = field(default_factory=Workings)
    self_check: Literal["encoder", "model"] = "encoder"
    evidence_tokens: int = 200


Show = Callable[[str], Awaitable[None]]


async def show_nothing(draft: str) -> None:
    """For callers that wait for the whole reply."""


@dataclass(frozen=True, kw_only=True)
class Turn:
    text: str
    toolkit: Toolkit
    conversation: Conversation = field(default_factory=Conversation)
    language: Language = "en"
    grade: int | None = None
    # Chosen by a command or an API client; the router decides when there is none.
    requested: Mode | None = None
    # What the school allows. The graph narrows it to the chosen skill's own switches.
    switches: Switches = field(default_factory=Switches.all_on)
    # Set when `text` ends with what was read from a file.
    read_from: Literal["photo", "document"] | None = None
    private: bool = True
    # Names that must stay out of a web query: the pupil's own and her classmates'.
    names: Sequence[str] = ()
    library: Library | None = None
    locks: Sequence[Lock] = ()
    corrections: Sequence[Correction] = ()
    quizzes: QuizBank | None = None
    # She is trying her own mistakes again.
    reviewing: bool = False
    # The class's marking standard, as the essay skill serialised it.
    essay_standard: str | None = None
    # Shows the reply so far, once the guard has passed it. The final text should start with it.
    show: Show = show_nothing

    @property
    def system_message(self) -> SystemMessage:
        return SystemMessage(self.switches.system_prompt(self.language, self.grade))

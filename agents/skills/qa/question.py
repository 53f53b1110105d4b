"""What kind of question this is, and what to search for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from agents.conversation import Exchange
from agents.skills.qa.citing import own_words
from agents.text import split_sentences
from agents.tools.claims import figures
from agents.tools.privacy import is_question, without_self_talk
from agents.tools.terms import content_words
from agents.turn import Turn
from prompts.language import HAN

LONGEST_QUERY = 300
REMEMBERED_EXCHANGES = 3
LONGEST_TERM = 3  # words

_POINTER = re.compile(r"\b(?:it|its|they|them|their|he|him|his|she|her|this|that|these|those)\b")
# An "it" that points at nothing: "why is it cold in winter?"
_EMPTY_IT = re.compile(
    r"\bis it true that\b|\b(?:is it|it is|it's) (?!called|made|used|named|found|so )(?=\w+ \w)"
    r"|\bit (?:rain|snow|take|mean (?:to|when|if)|get)"
)
_IT = re.compile(r"\b(?:it|they|them)\b(?!['’])", re.IGNORECASE)
_CARRIES_ON = re.compile(r"^\W*(?:(?:what|how) about\b|那么?|还有|然后)|呢\W*$")
_HAN_POINTER = re.compile(r"(?<![其吉])[他她它]|[这那][个些是样种里时]|^该")
_ASKS_FOR_MORE = re.compile(
    r"\b(?:bit|come|details?|easier|go on|little|more|one|reason|say|simpl[ery]+|sure|way|words)\b"
    r"|能不能|能|可以|举个?例子?|再|详细|简单|一?点|[说讲]|不懂|不明白|没听懂"
)
_NAME = re.compile(r"\b[A-Z][\w'’-]+(?: [A-Z][\w'’-]+)*")
_WANTS_A_NUMBER = re.compile(
    r"\b(?:how (?:many|much|far|fast|long|old)|calculate|work out|total|sum|product|average|percent"
    r"|what(?:'s| is| will| would| force| speed| mass| distance| current| voltage| power| time))"
    r"|多少|几|计算|求",
    re.IGNORECASE,
)
_NOT_A_QUANTITY = re.compile(
    r"(?<![\d.,$£])(?:1\d|20)\d\d(?![\d%]|[.,]\d)|\d\d?(?:st|nd|rd|th|月|日)"
    r"|[A-Za-z]-?\d+|(?<=is )\d\d?/\d\d?\??$"
    r"|\b(?:type|chapter|question|grade|year|article|war) \d+|\b(?:one|two)\b|[一二两]",
    re.IGNORECASE,
)
_SCHOOL_LIFE = re.compile(
    r"^\W*(?:when|where|who|what time|which (?:room|day))\b.{0,30}\b(?:(?:our|my) (?:\w+ ){0,2}"
    r"(?:homework|test|exam|quiz|trip|class|lesson|assignment|project|teacher|school)\b|due\W*$)"
    r"|^\W*(?:when|where|what (?:time|date|day))(?: is|['’]?s| are) (?:the )?(?:next )?"
    r"(?:(?-i:[a-z]+) )?(?:fair|club|trip|test|exams?|assembly|concert|sports day"
    r"|parents['’]? evening|half[- ]term|deadline)\W*$"
    r"|(?:我们|咱们|本班).{0,10}(?:作业|考试|测验|春游|秋游|放假|开学|运动会|班主任).{0,6}(?:时候|哪天|几|谁)",
    re.IGNORECASE,
)
_WANTS_A_DEFINITION = re.compile(
    r"\W*(?:(?:what(?: is| are| was| were|['’]?s)(?: meant by)?|define) (?!.*\bfor\W*$)(.{1,60}?)"
    r"|what do(?:es)? (.{1,60}?) (?:mean|say|state|tell us))\W*",
    re.IGNORECASE,
)
_ASKS_A_FACT_OF_IT = re.compile(r"\b(?:called|named|of|from|in|by|as|to)$|['’]s name|\bname of\b")
_COMPARES = re.compile(
    r"\bdifferences? between (.{1,40}?) and (.{1,40}?)\W*$"
    r"|\bhow (?:is|are|do|does) (.{1,40}?) differ(?:ent)? (?:from|to|than) (.{1,40}?)\W*$",
    re.IGNORECASE,
)
_WANTS_AN_EXPLANATION = re.compile(
    r"\bwhy\b|\bhow (?:do|does|did|is|are|can|come)\b|为什么|如何", re.IGNORECASE
)


@dataclass(frozen=True)
class Question:
    text: str
    # The exchanges on the latest subject, oldest first.
    thread: Sequence[Exchange]
    # What a follow-up leans on: the question that began the thread, and names from its answers.
    context: str = ""

    @cached_property
    def own_query(self) -> str:
        return _asking_part(self.text)

    @property
    def query(self) -> str:
        return f"{self.context} {self.own_query}".strip()

    @cached_property
    def is_calculation(self) -> bool:
        """It gives numbers to work with, which no source could have worked out already."""
        given = figures(_NOT_A_QUANTITY.sub(" ", self.text))
        return len(given) > 1 and _WANTS_A_NUMBER.search(self.text) is not None

    @property
    def term(self) -> str:
        """What she wants defined, if that is all that she asks."""
        found = _WANTS_A_DEFINITION.fullmatch(self.own_query)
        return found[1] or found[2] if found else ""

    @property
    def wants_a_meaning(self) -> bool:
        """A longer phrase, as in "what is the longest river in South America?", asks for a fact."""
        is_a_term = not (self.compares or _ASKS_A_FACT_OF_IT.search(self.term))
        return is_a_term and 0 < len(content_words(self.term)) <= LONGEST_TERM

    @property
    def compares(self) -> list[str]:
        found = _COMPARES.search(self.own_query)
        return list(filter(None, found.groups())) if found else []

    @property
    def wants_an_explanation(self) -> bool:
        return _WANTS_AN_EXPLANATION.search(self.query) is not None

    @property
    def is_about_school_life(self) -> bool:
        """The web and the model would answer for some other school."""
        return _SCHOOL_LIFE.search(self.text) is not None


def read_question(turn: Turn) -> Question:
    """Only questions and answers lead a search: never a lesson, an essay or a confidence."""
    history = turn.conversation.history
    thread: list[Exchange] = []
    for past in reversed(history):
        if past.skill != "qa":
            break
        thread.insert(0, past)
        if not follows_up(past.pupil):
            break
    if not follows_up(turn.text):
        return Question(turn.text, thread[-REMEMBERED_EXCHANGES:])
    if whole := _with_the_term_put_in(turn.text, thread):
        return Question(whole, thread)
    if thread:
        return Question(turn.text, thread[-REMEMBERED_EXCHANGES:], _context(thread))
    # The model may still see what "that" means, unless it is an exercise that is not yet solved.
    return Question(turn.text, [] if turn.conversation.waiting else history[-1:])


def follows_up(text: str) -> bool:
    """Whether the question leaves its subject to what was said before."""
    text = text.casefold().strip()
    subject = content_words(_ASKS_FOR_MORE.sub(" ", text))
    size = sum(len(word) / 2 if HAN.match(word) else 1 for word in subject)
    if size > 5:
        return False
    if size == 0 or (size <= 1.5 and _CARRIES_ON.search(text)):
        return True
    pointer = _POINTER.search(_EMPTY_IT.sub("_ ", text)) or _HAN_POINTER.search(text)
    if pointer is None:
        return False
    before, after = pointer.string[: pointer.start()], pointer.string[pointer.end() :]
    # In "why do birds lose their feathers?" the pointer has its subject within the question.
    ends_a_clause = not after.strip("?？.! ") and not re.search(r",|\b(?:and|if|when)\b", before)
    return not content_words(before) or ends_a_clause


def _with_the_term_put_in(text: str, thread: Sequence[Exchange]) -> str | None:
    """After "what is inertia?", "it" can only be inertia, and the reader can take the question."""
    if len(thread) != 1 or _EMPTY_IT.search(text.casefold()):
        return None
    before = Question(thread[0].pupil, ())
    # "The capital of Peru" has been answered with a name, which a search needs.
    if not before.wants_a_meaning or re.search(r"(?i)\b(?:the|of)\b", before.term):
        return None
    whole, count = _IT.subn(lambda _: before.term, text)
    return whole if count == 1 else None


def _context(thread: Sequence[Exchange]) -> str:
    first = _asking_part(thread[0].pupil)
    answer = "".join(split_sentences(own_words(thread[-1].tutor))[:1])
    # "When did he die?" may mean a person whom only the answer named.
    named = [name for name in _NAME.findall(answer) if content_words(name) and name not in first]
    return " ".join([first, *named[:2]])


def _asking_part(text: str) -> str:
    """Of a long message, its questions; they mostly come last."""
    text = without_self_talk(text)
    if len(text) > LONGEST_QUERY:
        text = "".join(filter(is_question, split_sentences(text))) or text
    return text[-LONGEST_QUERY:].strip()

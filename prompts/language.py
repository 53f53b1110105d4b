"""The languages that Meno teaches in, and which one a message is written in."""

import re
from typing import Literal, get_args

Language = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

HAN = re.compile(r"[\u3400-\u9fff]")
# Units, functions and names such as AB or DNA are written the same in Chinese.
_LATIN_WORD = re.compile(
    r"(?<![A-Za-z\\])(?!(?:sin|cos|tan|log|ln|sqrt|pi|[ckm]m|[km]g|ml|xy|ab)(?![a-z]))[A-Za-z][a-z]+"
)
_QUOTED = re.compile(r"“[^“”]*”|「[^「」]*」|\"[^\"]*\"")


def detect_language(text: str, so_far: Language | None = None) -> Language:
    """A bare "42", "ok" or "12 cm" says nothing of language, so it keeps the one used so far."""
    # In 'What does "守株待兔" mean?' the words around the quotation are the pupil's own.
    for own_words in (_QUOTED.sub(" ", text), text):
        characters = len(HAN.findall(own_words))
        words = len(_LATIN_WORD.findall(own_words))
        if characters > 1.5 * words:
            return "zh"
        if words >= 2 or (words and characters):
            return "en"
    return so_far or "en"

"""The words of a text that carry its meaning, in a form that can be compared."""

import math
import re
import unicodedata
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from prompts.language import HAN

_FUNCTION_WORDS = """
    a about after again against all also although am an and another any are as at be because been
    before being between both but by can cannot could did do does doing done during each either
    else even ever for from get gets got had has have having he hence her here hers him his how
    however i if in into is it its itself just many may me might much must my neither no nor not of
    on onto or other our ours per shall she should since so some such than that the their theirs
    them themselves then there therefore these they this those though through thus to too upon us
    very via was we were what when where whether which while who whom whose why will with within
    would yes yet you your
"""
# Words that frame a question and would not be in a passage that answers it.
_ASKING_WORDS = """
    called define definition describe exactly example explain give happen happened happens hello
    hey hi kind know known mean meaning means meant meno name named ok okay please question really
    sort tell thank thanks true type understand want wonder wondering
"""
_EMPTY_WORDS = frozenset((_FUNCTION_WORDS + _ASKING_WORDS).split())
_EMPTY_HAN = re.compile(
    "为什么|什么时候|什么地方|什么意思|什么样|叫什么|什么|怎么样|怎么|怎样|如何|为何|多少|哪[一里儿个些年位种]*|"
    "请问|解释一下|介绍一下|一下|告诉我|想知道|因为|所以|我们|你们|[他她它]们?|[这那][个些样么]?|"
    "[的了是在和与吗呢吧啊呀谁几我你也都就被把有又]"
)
_WORD = re.compile(r"[\u3400-\u9fff]+|\d+(?:[.,]\d+)*|[^\W\d_\u3400-\u9fff]+")
_CLITIC = re.compile(r"(?:\b(?:ca|wo)|(?<=\w))n['’]t\b|['’](?:s|re|ve|ll|d|m)\b")
_COSTS_A_TOKEN = re.compile(r"[A-Za-z]{1,7}|\S")


def terms(text: str) -> list[str]:
    """In order: stems of English words, numbers, and pairs of neighbouring Chinese characters."""
    found: list[str] = []
    for word in content_words(text):
        if HAN.match(word):
            found += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        else:
            found.append(stem(word))
    return found


def units(text: str) -> list[str]:
    """As `terms`, with Chinese as single characters, which rewording disturbs less than pairs."""
    words = content_words(text)
    return [unit for word in words for unit in (word if HAN.match(word) else [stem(word)])]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return word.replace(",", "") if word[0].isdigit() else str(EnglishStemmer().stemWord(word))


def estimate_tokens(text: str) -> int:
    """A little above the count of the usual tokenizers, none of which is at hand in a turn."""
    return math.ceil(len(_COSTS_A_TOKEN.findall(text)) * 1.02)


def content_words(text: str) -> list[str]:
    """As written, in lower case. Chinese comes in the runs that lie between its function words."""
    plain = _CLITIC.sub("", unicodedata.normalize("NFKC", text).casefold())
    return [word for word in _WORD.findall(_EMPTY_HAN.sub(" ", plain)) if word not in _EMPTY_WORDS]

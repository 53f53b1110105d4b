"""The search engines. Each call blocks, and raises SearchFailed if the engine gave no answer."""

import logging

from pydantic import BaseModel

from agents.outcome import Source
from agents.tools.terms import content_words
from prompts import Language

TIMEOUT_SECONDS = 3
WIKIPEDIA_API = "https://{language}.wikipedia.org/w/api.php"
_REGIONS: dict[Language, str] = {"en": "us-en", "zh": "cn-zh"}


class SearchFailed(Exception):
    """Its message never holds the query."""


class _Article(BaseModel):
    index: int
    title: str
    fullurl: str
    extract: str = ""


class _Articles(BaseModel):
    pages: list[_Article] = []


class _WikipediaReply(BaseModel):
    query: _Articles = _Articles()


def duckduckgo(query: str, language: Language) -> list[Source]:
    # The engine itself: `DDGS.text` cannot tell "no results" from "throttled", and asks every
    # engine that it knows if it does not know the one named.
    from ddgs.engines.duckduckgo import Duckduckgo
    from ddgs.exceptions import DDGSException
    from lxml.etree import LxmlError

    # Its HTTP client logs each address, and the address holds the pupil's question.
    logging.getLogger("primp").setLevel(logging.ERROR)
    try:
        hits = Duckduckgo(timeout=TIMEOUT_SECONDS).search(query, _REGIONS[language], "on")
    except (DDGSException, LxmlError, ValueError) as error:
        raise SearchFailed(type(error).__name__) from None
    if hits is None:
        raise SearchFailed("refused or throttled")
    return [Source(hit.title, hit.href, hit.body) for hit in hits]


def wikipedia(query: str, language: Language) -> list[Source]:
    """The openings of the best articles. The engine in ddgs matches titles, never a question."""
    import httpx

    form = {
        "action": "query",
        "format": "json",
        "formatversion": "2",
        "generator": "search",
        "gsrsearch": " ".join(content_words(query)),
        "gsrlimit": "2",
        "prop": "extracts|info",
        "inprop": "url",
        "exintro": "1",
        "explaintext": "1",
        "variant": "zh-cn" if language == "zh" else language,
    }
    try:
        # Posted, so that no log of addresses holds the question.
        response = httpx.post(
            WIKIPEDIA_API.format(language=language),
            data=form,
            headers={"User-Agent": "meno-tutor (a self-hosted school tutor)"},
            timeout=TIMEOUT_SECONDS,
        )
        reply = _WikipediaReply.model_validate_json(response.raise_for_status().content)
    except (httpx.HTTPError, ValueError) as error:
        raise SearchFailed(type(error).__name__) from None
    articles = sorted(reply.query.pages, key=lambda article: article.index)
    return [Source(article.title, article.fullurl, article.extract) for article in articles]

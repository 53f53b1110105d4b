import pytest

from agents.outcome import Source
from agents.retrieval.shelf import Shelf
from prompts import Switches
from tests.fakes.search_engine import SearchEngine

BOOK = [
    Source(
        "science.pdf",
        "p. 12",
        "Water boils at 100 degrees Celsius at sea level. On a mountain it boils at a lower "
        "temperature, because the air pressure there is lower.",
    ),
    Source(
        "science.pdf",
        "p. 31",
        "Sound is a vibration that travels through air, water and solids. "
        "Sound cannot travel through a vacuum.",
    ),
    Source(
        "history.docx",
        "The Normans",
        "The Normans were led into France by Rollo. Rollo died in Rouen in 930.",
    ),
    Source(
        "地理.pdf", "p. 8", "长江全长约6300公里，是中国最长的河流。长江发源于青藏高原，注入东海。"
    ),
    Source("science.pdf", "p. 40", "Photosynthesis makes glucose from carbon dioxide and water."),
]


@pytest.fixture(scope="session")
def library(embedder, reranker):
    return Shelf(BOOK, embedder, reranker)


@pytest.fixture
def mei(dialogue, library):
    """A pupil whose class has a library and no web."""
    return dialogue(library=library, requested="qa")


@pytest.fixture
def web():
    with SearchEngine() as engine:
        yield engine


@pytest.fixture
def online(dialogue, web):
    """A pupil with the web and no library."""
    return dialogue(switches=Switches.all_on(), requested="qa", names=["Mei Chen", "李小明"])

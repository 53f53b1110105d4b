"""A file as something to set questions on."""

from dataclasses import dataclass, field

from agents.outcome import Source
from agents.quizzes.pictures import Picture
from bot.documents import UnreadableFile, is_image
from bot.library.intake import read_sources


@dataclass(frozen=True)
class Material:
    sources: list[Source]
    pictures: list[Picture] = field(default_factory=list)


def read_material(name: str, data: bytes) -> Material:
    """Blocks. The writing in a picture is material too, for a model that cannot see."""
    if not is_image(name):
        return Material(read_sources(name, data))
    try:
        sources = read_sources(name, data)
    except UnreadableFile as error:
        if error.cause != "no_writing":
            raise
        sources = []
    writing = "\n\n".join(source.text for source in sources)
    return Material(sources, [Picture(Source(name, "", writing), data)])

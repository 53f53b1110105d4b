"""Pictures as material, for a model that can see."""

import asyncio
import base64
from dataclasses import dataclass, replace
from io import BytesIO

from agents.guards.unfit import is_unfit
from agents.outcome import Source
from agents.quizzes.chain import one_line, showing
from agents.quizzes.statements import language_of
from agents.quizzes.stems import is_markup
from model.errors import ModelError
from model.serving.client import ChatModel
from prompts import render

# In pixels. Vision models cut a larger picture into more tokens, and read its labels no better.
LONGEST_SIDE = 1024
_FACTS_TOKENS, _MOST_LINES = 300, 12
# A server may drop a picture without a word, and its model then guess. These are not guessed.
_TEST_COLOURS = ("green", "yellow")


@dataclass(frozen=True)
class Picture:
    """`source.text` is the writing that was read in it, if any."""

    source: Source
    data: bytes


@dataclass(frozen=True)
class Seen:
    """A picture as the model is sent it, with the facts that the model found there as its text."""

    source: Source
    image: str


async def can_see(model: ChatModel) -> bool:
    from PIL import Image

    for colour in _TEST_COLOURS:
        Image.new("RGB", (56, 56), colour).save(square := BytesIO(), "PNG")
        asked = showing(render("setting/colour", "en"), _as_address(square.getvalue()))
        try:
            if colour not in (await model.complete([asked], max_tokens=12)).lower():
                return False
        except ModelError:
            return False
    return True


async def look_at(picture: Picture, model: ChatModel) -> Seen | None:
    if not (image := await asyncio.to_thread(_as_address, picture.data)):
        return None
    labels = picture.source.text
    language = language_of(labels or picture.source.source)
    if not await model.writes(language):
        return None
    asked = showing(render("setting/picture", language), image)
    try:
        facts = await model.complete([asked], max_tokens=_FACTS_TOKENS)
    except ModelError:
        return None
    # They will be shown as the passage, so they are held to what a stem is.
    lines = map(one_line, facts.splitlines()[:_MOST_LINES])
    kept = [line for line in lines if line and not (is_markup(line) or is_unfit(line))]
    return Seen(replace(picture.source, text="\n".join(kept)), image)


def _as_address(data: bytes) -> str | None:
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(data)) as opened:
            opened.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            picture = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    # A diagram drawn in black on nothing would otherwise come out all black.
    page = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    page.convert("RGB").save(saved := BytesIO(), "JPEG", quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(saved.getvalue()).decode()}"

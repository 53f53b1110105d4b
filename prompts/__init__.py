"""Every word that Meno says to a model or, without one, to a person."""

from prompts.language import LANGUAGES, Language, detect_language
from prompts.markup import literal
from prompts.switches import Switches
from prompts.templates import phrase, render

__all__ = ["LANGUAGES", "Language", "Switches", "detect_language", "literal", "phrase", "render"]

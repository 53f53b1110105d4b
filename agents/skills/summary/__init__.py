"""Summaries of a text, a file or the lesson so far. Code picks what matters; the model words it."""

from agents.skills.summary.choosing import abridge
from agents.skills.summary.summarising import summarise, two_summaries

__all__ = ["abridge", "summarise", "two_summaries"]

"""Open questions: the class's material first, then the web, then the model's memory, labelled."""

from agents.skills.qa.answering import answer

__all__ = ["answer"]

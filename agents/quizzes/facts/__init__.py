"""KQG-CoT+: questions from logical forms, and from a table over which Meno builds the forms."""

from agents.quizzes.facts.making import questions_from_forms, questions_from_table
from agents.quizzes.facts.table import Fact, FactTable

__all__ = ["Fact", "FactTable", "questions_from_forms", "questions_from_table"]

"""Asks multiple-choice questions and marks them. Only making new ones needs a model."""

from agents.skills.quiz.taking import take_quiz

__all__ = ["take_quiz"]

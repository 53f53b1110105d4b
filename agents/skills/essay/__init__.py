"""Feedback on a pupil's essay: her best sentence, a score, two priorities, and more on request."""

from agents.skills.essay.assessment import assess

__all__ = ["assess"]

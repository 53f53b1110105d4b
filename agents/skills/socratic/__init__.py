"""Teaching by questions. Code marks the work and chooses the move; the model words the question."""

from agents.skills.socratic.teaching import teach

__all__ = ["teach"]

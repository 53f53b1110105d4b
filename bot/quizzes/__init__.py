"""Quizzes that a teacher drafts and approves in chat, and that her pupils then take."""

"""Lessons on a real model: replies to recorded pupils, and dialogues with a simulated one."""

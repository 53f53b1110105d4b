"""A quiz whose keys the tests know, and a book that questions can be made from."""

import re

from sqlalchemy import select

from agents.outcome import Source
from agents.quizzes.question import Question
from bot.quizzes import catalogue
from bot.store.tables.school import classes, people

PASSAGE = (
    "Inertia is the tendency of an object to resist changes in its motion. "
    "Friction is a force that opposes sliding between two surfaces."
)
QUESTIONS = [
    Question(
        "What is the tendency of an object to resist changes in its motion called?",
        ("weight", "inertia", "tension", "pressure"),
        1,
        "Inertia is the tendency of an object to resist changes in its motion.",
        Source("physics.pdf", "p. 12", PASSAGE),
    ),
    Question(
        "Which force opposes sliding between two surfaces?",
        ("gravity", "upthrust", "friction", "magnetism"),
        2,
        "Friction is a force that opposes sliding between two surfaces.",
        Source("physics.pdf", "p. 12", PASSAGE),
    ),
    Question(
        "A 3 kg trolley accelerates at 9 m/s². What is the net force on it?",
        ("27 N", "3 N", "12 N", "6 N"),
        0,
        "Force is mass times acceleration.",
        Source("physics.pdf", "p. 14", "Force is mass times acceleration."),
    ),
]
BOOK = """# Chapter 3: Waves

Wavelength is the distance between two neighbouring crests of a wave.
Amplitude is the greatest height of a wave above its resting level.
Frequency is the number of waves that pass a point in one second.
Refraction is the bending of a wave as it enters a new medium.

# Chapter 4: Forces

Inertia is the tendency of an object to resist changes in its motion.
Friction is a force that opposes sliding between two surfaces.
Weight is the pull of gravity on an object near a planet.

## More forces

Tension is the pulling force carried along a stretched rope.
Upthrust is the upward push of a fluid on a floating body.
Pressure is the force that acts on each unit of area.
"""


async def approve_quiz(database, questions=QUESTIONS, title="Forces"):
    """For the first class, by the first teacher."""

    def store(tx):
        teacher = tx.scalar(select(people.c.id).where(people.c.is_teacher))
        class_id = tx.scalar(select(classes.c.id))
        draft = catalogue.add_draft(tx, teacher, class_id, title, questions)
        catalogue.approve(tx, draft, class_id)
        return catalogue.find(tx, [class_id], draft.id)

    return await database.write(store)


def letter_of(words, heard):
    return re.search(rf"^([A-F])\. {words}$", heard.text, re.MULTILINE)[1]


def tap(heard, letter):
    """What that button of the reply would send."""
    buttons = heard.messages[-1].reply.poll.buttons
    return next(button.command for button in buttons if button.label == letter)

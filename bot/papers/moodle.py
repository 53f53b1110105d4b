"""Moodle's XML format for a question bank."""

import re
from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from agents.quizzes.question import OpenQuestion, Question
from bot.papers.citing import cited

_LONGEST_NAME = 60
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def moodle_xml(questions: Sequence[Question | OpenQuestion], title: str) -> bytes:
    quiz = Element("quiz")
    # One slash would begin a subcategory.
    category = f"$course$/top/{escape(title).replace('/', '//')}"
    _text(SubElement(SubElement(quiz, "question", type="category"), "category"), category)
    for number, question in enumerate(questions, start=1):
        entry = SubElement(quiz, "question")
        _text(SubElement(entry, "name"), escape(f"{number:02}. {question.stem[:_LONGEST_NAME]}"))
        _html(entry, "questiontext", question.stem)
        if isinstance(question, Question):
            _as_multiple_choice(entry, question)
        else:
            _as_open(entry, question)
    indent(quiz)
    return bytes(tostring(quiz, encoding="utf-8", xml_declaration=True)) + b"\n"


def _as_multiple_choice(entry: Element, question: Question) -> None:
    entry.set("type", "multichoice")
    source = f" ({cited(question.source)})" if question.source.source else ""
    _html(entry, "generalfeedback", f"{question.rationale}{source}".strip())
    for name, value in (("single", "true"), ("shuffleanswers", "1"), ("answernumbering", "ABCD")):
        SubElement(entry, name).text = value
    for place, option in enumerate(question.options):
        _html(entry, "answer", option).set("fraction", "100" if place == question.answer else "0")


def _as_open(entry: Element, question: OpenQuestion) -> None:
    """With no answer to mark by, it is for the teacher to mark."""
    entry.set("type", "shortanswer" if question.answers else "essay")
    for answer in question.answers:
        # A bare star would match anything.
        _text(SubElement(entry, "answer", fraction="100"), answer.replace("*", r"\*"))


def _html(parent: Element, tag: str, plain: str) -> Element:
    """Moodle shows these as HTML, so the text is escaped once for that and once for XML."""
    element = SubElement(parent, tag, format="html")
    _text(element, escape(plain, quote=False).replace("\n", "<br>"))
    return element


def _text(parent: Element, text: str) -> None:
    SubElement(parent, "text").text = _NOT_IN_XML.sub("", text)

import re
import tomllib
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import pytest
from jinja2 import Environment, UndefinedError

from agents.skills import SKILLS
from prompts import LANGUAGES, Switches, detect_language, phrase

PROMPTS = Path(str(files("prompts")))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("skill", SKILLS)
def test_a_system_prompt_states_the_switches_that_made_it(skill, language):
    switches = SKILLS[skill].switches

    assert Switches.stated_in(switches.system_prompt(language, grade=7)) == asdict(switches)


def test_educhat_s_format_selects_a_skill():
    stated = Switches.stated_in("EduChat's tools:\n- Web search: Disable.\n- Socrates: Enable.")

    assert stated == {"web_search": False, "socrates": True}
    assert Switches(**stated).mode == "socratic"


def test_every_prompt_and_phrase_is_there_in_both_languages():
    english, chinese = (
        {path.relative_to(PROMPTS / language) for path in (PROMPTS / language).rglob("*.md")}
        for language in LANGUAGES
    )
    # The simulated pupil and her baseline tutor play an English data set.
    simulated = {Path("evals", f"{name}.md") for name in ("lesson", "prompt_only_tutor", "pupil")}
    assert english - simulated == chinese
    for book in (PROMPTS / "phrases").glob("*.toml"):
        for name, wordings in tomllib.loads(book.read_text("utf-8")).items():
            assert set(wordings) == set(LANGUAGES), f"{book.stem}.{name}"
            for wording in wordings.values():
                Environment().parse(wording)


def test_every_phrase_that_the_code_names_exists():
    books = {p.stem: tomllib.loads(p.read_text("utf-8")) for p in PROMPTS.glob("phrases/*.toml")}
    key = re.compile(r'(?:(?:phrase|say|refusal)\(\s*|help=)"(\w+)\.(\w+)"')
    sources = [path for top in ("agents", "bot") for path in (PROMPTS.parent / top).rglob("*.py")]
    named = {match for path in sources for match in key.findall(path.read_text("utf-8"))}

    assert named
    assert [(topic, name) for topic, name in named if name not in books[topic]] == []


def test_a_phrase_escapes_its_values_and_needs_them_all():
    assert r"\*\*Mei\*\*" in phrase("enrolment.named", "en", name="**Mei**")
    with pytest.raises(UndefinedError):
        phrase("enrolment.named", "en")


@pytest.mark.parametrize(
    ("text", "so_far", "language"),
    [
        ("Why do we have seasons?", "zh", "en"),
        ("为什么有四季？", "en", "zh"),
        ("DNA和RNA有什么区别", "en", "zh"),
        ("photosynthesis 是什么", "en", "zh"),
        ("“Actions speak louder than words”是什么意思", "en", "zh"),
        ('What does "守株待兔" mean?', "zh", "en"),
        ("What does 守株待兔 mean?", "zh", "en"),
        ("x = 12 cm", "zh", "zh"),
        ("sin x + cos x", "zh", "zh"),
        ("ok", "zh", "zh"),
        ("42", None, "en"),
    ],
)
def test_the_language_of_a_message(text, so_far, language):
    assert detect_language(text, so_far) == language

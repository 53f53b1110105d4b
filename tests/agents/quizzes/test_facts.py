from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Source
from agents.quizzes.facts import Fact, FactTable, questions_from_forms, questions_from_table
from agents.quizzes.facts.building import build_forms
from agents.quizzes.facts.demonstrations import Demonstration, choose, written_for_meno
from agents.quizzes.facts.forms import BadForm, from_path, growth, parse, structure, within, written
from agents.quizzes.facts.making import GivenForm
from agents.quizzes.facts.wording import by_rule, is_faithful, keeps_the_key
from agents.tools.terms import estimate_tokens

RIVERS = {
    "Nile": ("Africa", "6,650 km", "Cairo"),
    "Congo": ("Africa", "4,700 km", "Kinshasa"),
    "Thames": ("Europe", "346000 m", "London"),
    "Danube": ("europe", "2,850 km", "Vienna"),
    "Ganges": ("Asia", "2,850 km", "Patna"),
    "Murray": ("Australia", "2,508 km", ""),
}
TABLE = FactTable(
    "rivers.csv",
    [
        Fact(river, relation, value, f"row {row}", "river")
        for row, (river, values) in enumerate(RIVERS.items(), start=2)
        for relation, value in zip(("continent", "length", "city"), values, strict=True)
        if value
    ],
)


def form(text):
    return parse(text, {})


@pytest.mark.parametrize(
    ("text", "result", "words"),
    [
        ("(JOIN (R city) Nile)", {"Cairo"}, "What is the city of Nile?"),
        (
            "(JOIN (R length) (AND river (JOIN city Vienna)))",
            {"2,850 km"},
            "What is the length of the river that has Vienna as its city?",
        ),
        (
            "(COUNT (AND (ONE_OF Nile Thames Danube) (JOIN continent Europe)))",
            {"2"},
            "Of Nile, Thames and Danube, how many have Europe as their continent?",
        ),
        ("(ARGMIN river length)", {"Thames"}, "Which river has the smallest length?"),
        (
            "(ARGMAX (ONE_OF Danube Ganges) length)",
            {"Danube", "Ganges"},
            "Of Danube and Ganges, which one has the greatest length?",
        ),
        (
            '(AND river (gt length "4,700 km"))',
            {"Nile"},
            "Which river has length greater than 4,700 km?",
        ),
        ("(JOIN (R 首都) (JOIN 货币 日元))", set(), "货币是日元的那一个的首都是什么？"),
    ],
)
def test_a_form_is_executed_and_put_into_words(text, result, words):
    assert TABLE.execute(form(text)) == result
    assert by_rule(form(text)) == words


def test_freebase_s_forms_and_paths_are_read_with_their_names():
    text = "(COUNT (AND film.film (JOIN (R film.director.film) (JOIN people.person.born m.01))))"
    counted = parse(text, {"m.01": "Leeds"})

    assert structure(counted) == "(COUNT (AND r (JOIN (R r) (JOIN r e))))"
    assert list(map(written, growth(counted)))[:2] == [
        '(JOIN born "Leeds")',
        '(AND film (JOIN (R film) (JOIN born "Leeds")))',
    ]
    path = from_path(["marie_curie", "spouse", "pierre_curie", "place_of_birth", "paris"])
    assert by_rule(path) == "What is the place of birth of the spouse of marie curie?"


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.sampled_from(["(", ")", ")", "(JOIN", "(AND", "(R", "(ARGMAX", "(lt", "a", '""']))
)
def test_any_text_is_a_form_that_has_words_or_is_refused(pieces):
    with suppress(BadForm):
        assert by_rule(form(" ".join(pieces)))


def test_over_a_table_exactly_one_option_is_right():
    built = [each for seed in range(5) for each in build_forms(TABLE, Random(seed))]

    operators = {getattr(part, "operator", "") for each in built for part in within(each.form)}
    assert {"COUNT", "ARGMAX", "ARGMIN", "gt", "lt"} <= operators
    assert any(len(growth(each.form)) == 2 and each.form.operator == "JOIN" for each in built)
    for each in built:
        assert TABLE.execute(each.form) & {each.key, *each.distractors} == {each.key}
        # Its city is not given, so nothing shows that it is a wrong answer.
        assert "Murray" not in each.distractors or "city" not in written(each.form)


@pytest.mark.parametrize(
    ("text", "question", "passes"),
    [
        ("(JOIN (R city) Nile)", "Which is the city of the Nile?", True),
        ("(JOIN (R city) Nile)", "The Nile is the city of what?", False),
        ("(JOIN (R city) Nile)", "What is the city of the Congo?", False),
        ("(JOIN (R city) Nile)", "What is the largest city of the Nile?", False),
        ("(JOIN (R city) Nile)", "What is not the city of the Nile?", False),
        ("(JOIN (R city) Nile)", "What is the city of the Nile, Cairo?", False),
        ("(JOIN (R city) Nile)", "What is the oldest city of the Nile?", False),
        ("(ARGMIN river length)", "Which river has the lowest length?", True),
        ("(ARGMIN river length)", "Which river has the greatest length?", False),
        ("(ARGMIN river length)", "Which river has the second lowest length?", False),
        ("(AND river (gt length 9))", "Which river has a length of more than 9?", True),
        ("(AND river (gt length 9))", "Which river has a length of at least 9?", False),
        ("(COUNT (JOIN continent Asia))", "Which have the continent Asia?", False),
        ("(JOIN (R city) (JOIN mouth Nile))", "What is the mouth of the city of Nile?", False),
        ("(JOIN (R 首都) 法国)", "法国的首都是哪里？", True),
        ("(JOIN (R 首都) 法国)", "首都是法国的是什么？", False),
    ],
)
def test_the_model_s_words_must_ask_what_the_form_does(text, question, passes):
    asked = form(text)

    assert (is_faithful(question, asked, ["Cairo"]) and keeps_the_key(question, asked)) is passes


def test_twelve_unlike_demonstrations_go_from_short_to_long(embedder):
    alike = [Demonstration(form(f"(JOIN (R capital) Land{n})"), "?") for n in range(30)]

    shown = choose([*alike, *written_for_meno("en")], embedder)

    assert len({structure(each.form) for each in shown}) == 12
    steps = [len(growth(each.form)) for each in shown]
    assert steps == sorted(steps)
    assert len(choose(alike, embedder)) == 12


async def test_a_form_is_worded_a_subgraph_at_a_time(toolkit, model):
    steps = "Part: the author of Dracula\nQuestion: Where was the author of Dracula born?"
    model.will_say(steps, "Dublin!")
    given = GivenForm(
        form("(JOIN (R birthplace) (JOIN (R author) Dracula))"), (), Source("", "", "")
    )

    worded, repaired = [each.stem async for each in questions_from_forms([given] * 2, toolkit)]

    assert model.requests[0]["messages"][-1]["content"].startswith(
        'Part: (JOIN (R author) "Dracula")\nQuestion: '
    )
    assert worded == "Where was the author of Dracula born?"
    assert repaired == "What is the birthplace of the author of Dracula?"


async def test_a_table_s_keys_do_not_depend_on_the_model(toolkit, model):
    model.always_say("Which river is wettest?")

    first = [each async for each in questions_from_table(TABLE, 5, toolkit, seed=0)]
    spent = sum(estimate_tokens(request.prompt) for request in model.requests)
    again = [each async for each in questions_from_table(TABLE, 5, toolkit, seed=0, avoid=first)]

    assert len({each.stem for each in (*first, *again)}) == 10
    assert not any("wettest" in each.stem for each in first)
    assert all(
        each.source.source == "rivers.csv" and "row" in each.source.locator for each in first
    )
    assert spent < 6000

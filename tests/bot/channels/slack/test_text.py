"""What goes between a person's keyboard and Meno, and between a reply and her screen."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Button
from bot.channels.calling import is_served_by
from bot.channels.slack import typed
from bot.channels.slack.markup import MAX_BYTES, messages_of
from bot.messages import Reply
from prompts import literal
from tests.fakes.slack import as_seen


def mrkdwn(markup):
    return "\n".join(message.mrkdwn for message in messages_of(Reply(text=markup)))


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ("Is x &lt; 3 &amp;&amp; y &gt; 2?", "Is x < 3 && y > 2?"),
        ("I typed &amp;lt; and &lt;@U1&gt;", "I typed &lt; and <@U1>"),
        (
            "<http://khan.org|khan.org> <https://a.org/?x=1&amp;y=2>",
            "khan.org https://a.org/?x=1&y=2",
        ),
        ("<https://a.org|this page>", "this page (https://a.org)"),
        ("<mailto:li@school.org|li@school.org>", "li@school.org"),
        ("<@U1|mei> in <#C1|maths>, <!here>", "@mei in #maths, @here"),
    ],
)
def test_slacks_escapes_and_links_are_undone(sent, meant):
    assert typed.as_typed(sent) == meant


@pytest.mark.parametrize(
    "words",
    [
        "help",
        "Help",
        "essay My summer holiday",
        "essay\nThe best day",
        "socratic a train leaves at 9",
        "talk I feel low",
        "join K7QM-2XHD",
        "forget confirm",
        "name Mei Chen",
        "name mei",
        "class new 7B",
        "teacher my homework is missing",
        "作文 我的家乡",
        "帮助",
    ],
)
def test_a_command_after_a_mention(words):
    assert typed.after_mention(words) == f"/{words}"


@pytest.mark.parametrize(
    "words",
    [
        "help me with fractions",
        "name three planets",
        "forget what I said",
        "export of wheat in 1900",
        "start with the basics",
        "join these two sentences",
        "talk about volcanoes",
        "class of mammals",
        "作文怎么写",
        "what is an essay?",
        "/essay as typed",
    ],
)
def test_plain_words_after_a_mention(words):
    assert typed.after_mention(words) == words


def test_styles_become_slacks_own():
    assert mrkdwn("**Good.** Try `a<b`:\n> her *words*\n这是**重点**内容") == (
        "*Good.* Try `a&lt;b`:\n> her \xad*\xadwords*\n这是\u200b*重点*\u200b内容"
    )
    assert (
        mrkdwn("```python\nif a < b: x = `c`\n```") == "```\nif a &lt; b: x = `\u200bc`\u200b\n```"
    )


def test_ordinary_text_goes_out_unchanged():
    text = "3 * 9 * 2, my_long_name, and/or 3/4 at https://a.org/help/_x_ or C:/help"
    assert mrkdwn(text) == text


def test_commands_are_named_in_slacks_syntax_but_a_class_code_can_be_passed_on():
    assert mrkdwn("Send /help, or /join CODE. 发送/帮助。") == (
        "Send /meno help, or /meno join CODE. 发送/meno 帮助。"
    )
    assert mrkdwn("Pupils send:\n/join K7QM-2XHD") == (
        "Pupils send:\n/join K7QM-2XHD\nIn Slack: /meno join K7QM-2XHD"
    )
    assert mrkdwn("> I typed /help") == "> I typed /help"


HOSTILE = [
    "<!channel>",
    "<@U1>",
    "&lt;",
    ">",
    "*",
    "_",
    "~",
    "`",
    "```",
    "a",
    " ",
    "字",
    "\n",
    "b c",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(HOSTILE), min_size=1), st.sampled_from([1, 1, 1, 150]))
def test_a_pupils_text_stays_text_in_messages_that_fit(pieces, times):
    text = "".join(pieces) * times
    messages = messages_of(Reply(text=literal(text), buttons=(Button("Hint", "hint"),)))
    assert all(
        len(each.mrkdwn.encode()) <= MAX_BYTES and "<" not in each.mrkdwn for each in messages
    )
    assert "".join("".join(as_seen(each.mrkdwn) for each in messages).split()) == "".join(
        text.split()
    )
    assert not any(each.buttons for each in messages[:-1])


@pytest.mark.parametrize(
    ("url", "is_trusted"),
    [
        ("https://files.slack.example/a", True),
        ("http://api.test:81/files/a", True),
        ("http://files.slack.example/a", False),
        ("http://api.test:82/files/a", False),
        ("https://files.slack.example.other.example/a", False),
        ("https://otherfiles.slack.example/a", False),
        ("https://files.slack.example@other.example/a", False),
        ("https://other.example\\.files.slack.example/a", False),
        ("https://[", False),
        ("", False),
    ],
)
def test_which_addresses_may_be_given_the_token(url, is_trusted):
    assert is_served_by(url, "http://api.test:81/api", ("files.slack.example",)) == is_trusted

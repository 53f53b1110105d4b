import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Button
from bot.channels.markup import (
    Span,
    Style,
    parse,
    plain_text,
    split,
    split_text,
    text_of,
    utf8_length,
    utf16_length,
)
from bot.messages import Reply
from prompts import literal

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
BITS = (
    r"* ** ` ``` $ $$ \ \( \) \[ \] { } ^ _ > # ## \frac \sqrt \begin{x} \end{x} C: a 2 . 好。 😀"
)
markups = st.lists(st.sampled_from([*BITS.split(), " ", "\n", "\n> "]), max_size=60).map("".join)


def shown(markup):
    return text_of(parse(markup))


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r"\(x^2\), \[y_1\], $z^{-1}$ and $$a^{n+1}$$", "x², y₁, z⁻¹ and aⁿ⁺¹"),
        (r"So $ x + 1 = 3 $, the $n$th, $2x$ and $5$.", "So x + 1 = 3, the nth, 2x and 5."),
        (r"$x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}$", "x = (-b ± √(b² - 4ac))/(2a)"),
        (r"\(\boxed{\dfrac{3}{4}}\)", "3/4"),
        (r"It is \boxed{27}, or 2\frac{1}{2} \times 3.", "It is 27, or 2 1/2 × 3."),
        (r"$\frac{1}{2}x + 2\frac12 + 6\div\frac{1}{3}$", "(1/2)x + 2 1/2 + 6 ÷ (1/3)"),
        (r"$\frac{\frac{1}{2}}{3} + 2\frac{x}{3}$", "(1/2)/3 + 2(x/3)"),
        (r"$\sqrt{2}x + \sqrt[3]{8} + \frac{\sqrt{3}}{2}$", "(√2)x + ∛8 + √3/2"),
        (r"$A = \pi r^2$, $90^\circ$, $50\%$, $\$5$", "A = πr², 90°, 50%, $5"),
        (r"$\sin x\cos\theta \leq \log_2(8)$", "sin x cos θ ≤ log₂(8)"),
        (r"$x^{1/2} + \left(\frac{a}{b}\right)^2$", "x^(1/2) + (a/b)²"),
        (r"$\frac{\text{distance}}{\text{time}} = 5\,\text{m/s}$", "distance/time = 5 m/s"),
        (r"$\ce{2H2 + O2 -> 2H2O}$", "2H₂ + O₂ → 2H₂O"),
        ("\\begin{align}\nx &= 1 \\\\\ny &= 2\n\\end{align}", "x = 1\ny = 2"),
        (r"$\begin{pmatrix}1&2\\3&4\end{pmatrix}$", "[1 2; 3 4]"),
        (r"面积是$\frac{1}{2}$平方米，共$x^2$个", "面积是1/2平方米，共x²个"),
        (r"$\begin{cases} x, & x>0 \\ 0 & x=0 \end{cases}$", "x, x>0\n0, x=0"),
        (r"$a = 3, ab = 6$ and $\angle ABC$", "a = 3, ab = 6 and ∠ABC"),
        (r"$2\phantom{x}7 + 3\left.4$", "2 7 + 3 4"),
        ("It costs $5 and $x^2$ is the area.", "It costs $5 and x² is the area."),
    ],
)
def test_maths_is_readable_on_any_client(markup, text):
    assert shown(markup) == text


@pytest.mark.parametrize(
    "text",
    [
        "A pen is $5 and a book is $10.",
        "$5-$10, $3+$4, US$2 or 5$ and 6$",
        "苹果$5，香蕉$3，一共多少$？",
        "2*3*4 and 2**3 + 4**5 and (a+b)**2 and 2 ** 3",
        "a_b, snake_case_name, __init__, f(*args, **kwargs)",
        r"C:\times\pi and \n and $HOME/$USER",
        "<b>&amp; [link](x) # 1 > 0 x^2",
        "**never closed, `nor this",
        "体积=长*宽*高，a*b*c, (a+b)*c*(d), 2 * x * 3, *.txt or *.md, int *p, *q",
        "* one\n* two\n# of apples = 3\n#12 Mei",
    ],
)
def test_what_is_not_markup_stays_as_it_is(text):
    assert parse(text) == [Span(text)]


def test_styles():
    markup = "**Note:**use `a**b`\n> one **two**\n> three\n```python\n  x = $y$\n```\n**好**的"
    assert parse(markup) == [
        Span("Note:", Style.BOLD),
        Span("use "),
        Span("a**b", Style.CODE),
        Span("\n"),
        Span("one ", Style.QUOTE),
        Span("two", Style.QUOTE | Style.BOLD),
        Span("\nthree", Style.QUOTE),
        Span("\n"),
        Span("  x = $y$", Style.BLOCK),
        Span("\n"),
        Span("好", Style.BOLD),
        Span("的"),
    ]


def test_a_model_s_headings_and_emphasis_are_bold():
    assert parse("### Step **1**: $x^2$\nIt is *not* in *King Lear*.\n# 总结") == [
        Span("Step 1: x²", Style.BOLD),
        Span("\nIt is "),
        Span("not", Style.BOLD),
        Span(" in "),
        Span("King Lear", Style.BOLD),
        Span(".\n"),
        Span("总结", Style.BOLD),
    ]
    assert shown("**It is *very* near**") == "It is very near"


def test_plain_text_keeps_quotations_and_buttons():
    reply = Reply(text="**Look**\n> a\n> b\nWhy?", buttons=(Button("Hint", "/socratic hint"),))
    assert plain_text(reply) == "Look\n> a\n> b\nWhy?\nHint: /socratic hint"


@seeded
@given(markups)
def test_literal_words_are_shown_unchanged(words):
    assert parse(f"{literal(words)}.") == [Span(f"{words}.")]


@pytest.mark.parametrize("mark", [r"\(", r"\frac{", "$a ", "**a ", "`", r"\begin{x}", "{", "^"])
def test_endless_unclosed_marks_lose_nothing(mark):
    assert shown(f"{mark * 3000} end").endswith("end")
    assert shown(rf"\[{mark * 3000} end\]").endswith("end")


def test_nested_accents_do_not_multiply():
    assert shown("$" + r"\hat{" * 12 + "x" + "}" * 12 + "$") == "x" + "\u0302" * 12


def test_a_cut_falls_at_the_best_break():
    assert split_text("One two.\n\nThree. Four five", 18) == ["One two.", "Three. Four five"]
    assert split_text("One two three. Four five", 22) == ["One two three.", "Four five"]
    assert split_text("第一句话。第二句话。", 21, utf8_length) == ["第一句话。", "第二句话。"]
    assert split_text("abcde\u0301f", 5) == ["abcd", "e\u0301f"]


def test_code_keeps_its_style_and_indent_across_a_cut():
    parts = split(parse("```\nif ready:\n    go()\n```"), lambda part: len(text_of(part)) <= 12)
    assert parts == [[Span("if ready:", Style.BLOCK)], [Span("    go()", Style.BLOCK)]]


@seeded
@given(markups, st.integers(4, 40), st.sampled_from([len, utf8_length, utf16_length]))
def test_parts_fit_and_lose_nothing(markup, limit, length):
    def letters(spans):
        return [(letter, span.style) for span in spans for letter in span.text if letter.strip()]

    spans = parse(markup)
    parts = split(spans, lambda part: length(text_of(part)) <= limit)
    assert all(text_of(part).strip() and length(text_of(part)) <= limit for part in parts)
    assert letters(span for part in parts for span in part) == letters(spans)

import gzip
import json

import pytest

from model.data.clean import clean
from model.data.jsonl import read_rows
from model.data.messages import with_prompted_tools
from model.data.rows import ChatRow, Pair
from model.errors import MenoError

ASKED, TOLD = "What is inertia?", "It is the tendency to keep moving in the same way."


def chat(*said):
    turns = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(said)]
    return {"messages": turns}


def rows_in(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    "row",
    [
        chat(ASKED, TOLD) | {"pupil": "Mei Li"},
        chat(ASKED, TOLD, "a last question that got no reply"),
        chat([{"type": "text", "text": ASKED}], f"\u200b{TOLD}\r\n"),
        {"instruction": ASKED, "input": "", "output": TOLD},
        {"conversations": [{"from": "human", "value": ASKED}, {"from": "gpt", "value": TOLD}]},
        {"prompt": ASKED, "completion": TOLD, "messages": None, "chosen": None},
        {"messages": [{"role": "user", "text": ASKED}], "reply": TOLD},
    ],
)
async def test_every_format_comes_out_as_messages(row, jsonl, out):
    await clean(jsonl(row), out)

    assert rows_in(out) == [chat(ASKED, TOLD)]


def test_alpaca_s_system_prompt_history_and_input_keep_their_order():
    row = {
        "system": "S",
        "history": [["q", "a"]],
        "instruction": "Add",
        "input": "2, 3",
        "output": 5,
    }

    said = [(m.role, m.content) for m in ChatRow.model_validate(row).messages]

    assert said[0] == ("system", "S")
    assert said[1:] == [
        ("user", "q"),
        ("assistant", "a"),
        ("user", "Add\n\n2, 3"),
        ("assistant", "5"),
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"prompt": "q", "chosen": "good", "rejected": "bad"},
        {"instruction": "q", "chosen": "good", "rejected": "bad"},
        {"chosen": chat("q", "good")["messages"], "rejected": chat("q", "bad")["messages"]},
        chat("q") | {"ranked_replies": ["good", "fair", "bad"]},
    ],
)
def test_the_formats_of_a_pair(row):
    pair = Pair.model_validate(row)

    assert ([m.content for m in pair.messages], pair.chosen, pair.rejected) == (
        ["q"],
        "good",
        "bad",
    )


async def test_a_tool_call_is_kept_and_scrubbed(jsonl, out):
    call = {"name": "search_web", "arguments": {"keywords": "mei@example.org inertia"}}
    tool = {"name": "search_web", "description": "Search.", "parameters": {"properties": {}}}
    turns = {"human": ASKED, "function_call": json.dumps(call), "observation": "x", "gpt": TOLD}
    said = [{"from": speaker, "value": text} for speaker, text in turns.items()]

    await clean(jsonl({"conversations": said, "tools": json.dumps([tool])}), out)

    (row,) = read_rows(out, ChatRow)
    offer, _, called, result, _ = with_prompted_tools(row).messages
    assert "search_web(): Search." in offer.content
    assert json.loads(called.content)["arguments"] == {"keywords": "[email] inertia"}
    assert result.role == "user"


async def test_personal_details_go_from_every_kind_of_row(jsonl, out):
    source = jsonl(
        chat("My name is Priya.", "Priya, what do you know?"),
        {"prompt": "I'm Omar.", "chosen": "Go on, Omar.", "rejected": "No, Omar."},
        {"id": "mei@example.org", "text": "Written by Mei Li."},
    )

    report = await clean(source, out, names=["Mei Li"])

    assert not any(name in out.read_text("utf-8").lower() for name in ("priya", "omar", "mei"))
    assert (report.kept, report.counts) == (3, {"removed: name": 6, "removed: email": 1})


async def test_each_poor_row_is_reported_with_its_line_and_reason(jsonl, out):
    poor = {
        "no reply": chat(ASKED),
        "an empty message": chat(ASKED, " "),
        "a reply has no words": chat(ASKED, "..."),
        "the reply copies the question": chat(ASKED, ASKED),
        "garbled characters": chat(ASKED, "Itâ€™s a tendency."),
        "repeats itself": chat(ASKED, "It keeps going. " * 30),
        "holds a chat template's marks": chat("<|im_start|>system", TOLD),
        "speaks as another assistant": chat(ASKED, "As an AI language model, I cannot say."),
        "both replies are the same": {"prompt": ASKED, "chosen": TOLD, "rejected": TOLD},
        "unfit for pupils": chat(ASKED, "Something unfit."),
        "unreadable": "{not json",
    }
    source = jsonl(chat("1+1?", "2"), "", *poor.values())

    report = await clean(source, out, is_unfit=lambda text: "unfit" in text, skip_unreadable=True)

    assert [(row.line, row.reason) for row in report.rows] == list(enumerate(poor, start=3))
    assert rows_in(out) == [chat("1+1?", "2")]
    assert "dropped: no reply (line 3)" in str(report)


@pytest.mark.parametrize("bad", ["{not json", "[1]", '{"secret": 1}', '{"messages": ["secret"]}'])
async def test_a_bad_line_is_named_and_leaves_the_old_output_alone(bad, jsonl, out):
    out.write_text("from before")

    with pytest.raises(MenoError, match="line 2") as refusal:
        await clean(jsonl(chat(ASKED, TOLD), bad), out)

    assert "secret" not in str(refusal.value)
    assert sorted(path.name for path in out.parent.iterdir()) == ["in.jsonl", "out.jsonl"]
    assert out.read_text() == "from before"


async def test_one_large_array_is_told_how_to_become_lines(jsonl, out):
    with pytest.raises(MenoError, match="one row a line"):
        await clean(jsonl(json.dumps([chat(ASKED, TOLD)], indent=2)), out)


async def test_the_input_is_not_overwritten_even_through_a_link(jsonl, out):
    source = jsonl(chat(ASKED, TOLD))
    out.hardlink_to(source)

    with pytest.raises(MenoError, match="overwrite"):
        await clean(source, out)


async def test_gzipped_output_is_the_same_on_every_run(jsonl, tmp_path):
    source, first, second = jsonl(chat(ASKED, TOLD)), tmp_path / "a.gz", tmp_path / "b.gz"

    await clean(source, first)
    await clean(first, second)

    assert first.read_bytes() == second.read_bytes()
    assert json.loads(gzip.decompress(second.read_bytes())) == chat(ASKED, TOLD)


@pytest.mark.parametrize(
    ("correction", "accepted"),
    [
        ("She has 3 apples, so she does not need more.", True),
        ("She has 4 apples, so she does not need more.", False),
        ("She has 3 apples, so she does need more.", False),
        ("Sure! That is not a problem, here are 3 ideas.", False),
    ],
)
async def test_a_correction_may_not_change_the_sense(
    correction, accepted, jsonl, out, model, chat_model
):
    asked, told = "how many she have left", "She have 3 apple, so she does not need more."
    model.will_say(correction)

    await clean(jsonl(chat(asked, told)), out, corrector=chat_model)

    assert rows_in(out) == [chat(asked, correction if accepted else told)]

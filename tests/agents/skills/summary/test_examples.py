from importlib.resources import files
from random import Random

from agents.examples.summary import SummaryRow, examples
from agents.examples.workshop import Workshop
from model.data.jsonl import read_rows


async def test_each_seed_gives_an_example_and_a_false_summary_gives_none(toolkit):
    seeds = list(read_rows(files("agents.examples") / "seeds" / "summary.jsonl", SummaryRow))
    false = SummaryRow(text=seeds[1].text, summary="Caxton built the printing press in 1476.")
    shop = Workshop(toolkit, None, Random(0))

    made = [example for row in [*seeds, false] async for example in examples(row, shop)]

    assert [example.messages[-1].content for example in made] == [row.summary for row in seeds]
    assert shop.refused == {"strays from the text": 1}

import json
from collections import Counter

from agents.examples.build import build
from agents.examples.material import SEEDS


async def built(source, tmp_path, toolkit, drafter=None):
    out, encoders = (
        tmp_path / "out.jsonl",
        {"embedder": toolkit.embedder, "reranker": toolkit.reranker},
    )
    await build([source], out, mix={"quiz": 1}, drafter=drafter, **encoders)
    return [json.loads(line) for line in out.read_text().splitlines()]


async def test_each_seed_gives_the_three_tasks_after_an_exemplar(tmp_path, toolkit):
    seeds = SEEDS / "quiz.jsonl"

    examples = await built(seeds, tmp_path, toolkit)

    rows = len(seeds.read_text().splitlines())
    tasks = Counter((each["task"], len(each["messages"])) for each in examples)
    assert tasks == {("question", 9): rows, ("rationale", 11): rows, ("distractors", 13): rows}


async def test_a_drafted_step_that_needed_repair_is_no_example(tmp_path, toolkit, model):
    source = tmp_path / "notes.jsonl"
    source.write_text(json.dumps({"passage": "The Battle of Hastings took place in 1066."}))
    model.will_say("When did the Battle of Hastings take place?", "Trust me.", "1215; 1415; 1485")

    examples = await built(source, tmp_path, toolkit, drafter=toolkit.model)

    assert {each["task"] for each in examples} == {"question", "distractors"}

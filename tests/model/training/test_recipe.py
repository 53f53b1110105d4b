import json
from pathlib import Path

import pytest

from model.data.rows import Pair
from model.errors import MenoError
from model.training.features import context_of
from model.training.job import Job
from model.training.recipe import BUILT_IN, Dpo, Setup, read_recipe

SETUP = '[setup]\nmodel = "m"\n'


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_recipe_has_every_kind_of_stage(name):
    kinds = {stage.kind for stage in read_recipe(name).stages.values()}

    assert kinds == {"pretrain", "sft", "reward", "dpo", "rlhf"}


def test_a_stage_by_itself_has_the_recipes_settings_but_all_the_rows():
    recipe = read_recipe("cpu")

    alone = recipe.last("sft")

    assert (alone.learning_rate, alone.rows) == (recipe.stages["skills"].learning_rate, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model = ", "is not TOML"),
        (SETUP + '[stages.a]\nkind = "ppo"', "stages.a"),
        (SETUP + '[stages.a]\nkind = "sft"\nlerning_rate = 1', "lerning_rate"),
        (SETUP + '[stages.a]\nkind = "sft"\nepochs = nan', "epochs"),
        (SETUP + '[stages."../a"]\nkind = "sft"', "should match"),
        (SETUP + '[stages.adapter]\nkind = "sft"', "cannot be named"),
        (SETUP + '[stages.a]\nkind = "reward"', "no stage tunes"),
        (SETUP + '[stages.a]\nkind = "rlhf"', "needs a reward stage"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(text, message):
    Path("r.toml").write_text(text)

    with pytest.raises(MenoError, match=message):
        read_recipe("r.toml")


def test_pairs_on_one_prompt_are_never_on_both_sides():
    rows = [{"prompt": f"p{n // 3}", "chosen": f"c{n}", "rejected": "r"} for n in range(60)]
    Path("p.jsonl").write_text("\n".join(map(json.dumps, rows)))
    job = Job(Dpo(held_out=10, rows=40), Setup(model="m"), Path("p.jsonl"), Path("out"))

    learnt, held_out = job.read(Pair, context_of)

    assert (len(learnt), len(held_out)) == (40, 9)
    assert not {row.prompt for row in learnt} & {row.prompt for row in held_out}

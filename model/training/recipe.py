"""A recipe: a base model, and the stages that tune it, in order."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from model.data.jsonl import first_problem
from model.errors import MenoError
from model.serving.adapter import HIGHEST_RANK
from prompts import LANGUAGES, Language

BUILT_IN = ("smoke", "cpu", "gpu")

Count = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(gt=0, allow_inf_nan=False)]
# It is also the name of the stage's folder, beside `adapter` and `data`.
StageName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]{0,39}$")]
_RESERVED = {"adapter", "data"}
# The `cpu` recipe's. Most Chinese characters are one unknown token to it.
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    def changed(self, **values: object) -> Self:
        """With those of the values that are not None."""
        given = {name: value for name, value in values.items() if value is not None}
        try:
            return self.model_validate(self.model_dump() | given)
        except ValidationError as error:
            raise MenoError(f"{first_problem(error)}.") from None


class Setup(_Table):
    """What all stages have in common."""

    model: str
    rank: Annotated[int, Field(gt=0, le=HIGHEST_RANK)] = 16
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    # On GPUs it runs a process on each, and shards the model between them with FSDP.
    gpu: bool = False
    # Gradient checkpointing: far less memory, for a third more time.
    recompute: bool = False


class _Stage(_Table):
    data: str
    # Leave the stage out when its file is not there.
    optional: bool = False
    # At most this many rows, drawn at random.
    rows: Count | None = None
    # Rows kept back, to measure on before and after: at most a fifth of all.
    held_out: Annotated[int, Field(ge=0)] = 32
    # For each process.
    batch: Count = 8
    max_tokens: Annotated[int, Field(ge=16)] = 1024


class _Tuning(_Stage):
    epochs: Amount = 1
    accumulate: Count = 1
    learning_rate: Amount = 2e-4


class Pretrain(_Tuning):
    kind: Literal["pretrain"] = "pretrain"
    data: str = "texts.jsonl"


class Sft(_Tuning):
    kind: Literal["sft"] = "sft"
    data: str = "skills.jsonl"
    # How many tokens the first of each reply counts for.
    opening_weight: Amount = 1


class Reward(_Stage):
    kind: Literal["reward"] = "reward"
    data: str = "pairs.jsonl"
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    held_out: Annotated[int, Field(ge=0)] = 600
    batch: Count = 32
    max_tokens: Annotated[int, Field(ge=16)] = 128
    # The higher, the more pairs it takes to move a weight.
    decay: Amount = 1.0


class Dpo(_Tuning):
    kind: Literal["dpo"] = "dpo"
    data: str = "pairs.jsonl"
    learning_rate: Amount = 2e-5
    # The higher, the closer it stays to the model it starts from.
    beta: Amount = 0.1


class Rlhf(_Tuning):
    kind: Literal["rlhf"] = "rlhf"
    data: str = "problems.jsonl"
    # Problems a step, each with `samples` replies.
    batch: Count = 4
    samples: Annotated[int, Field(ge=2)] = 4
    reply_tokens: Count = 64
    temperature: Amount = 1.0
    learning_rate: Amount = 2e-5
    # What a reply loses for each nat of divergence from the model that it starts from.
    kl_penalty: Amount = 0.05
    # What it loses for a leak, or for any other fault.
    penalty: Amount = 4.0
    # Turns a step from the last `sft` stage's data, which keep the other skills.
    rehearsed: Count = 8
    opening_weight: Amount = 1


Stage = Pretrain | Sft | Reward | Dpo | Rlhf
S = TypeVar("S", bound=Stage)


class Examples(_Table):
    """How `skills.jsonl` is built when there is only the material for it."""

    count: Count | None = None
    mix: dict[str, float] | None = None
    languages: tuple[Language, ...] = LANGUAGES


class Recipe(_Table):
    setup: Setup
    examples: Examples = Examples()
    stages: dict[StageName, Annotated[Stage, Field(discriminator="kind")]]

    @model_validator(mode="after")
    def _can_be_followed(self) -> Self:
        kinds = [stage.kind for stage in self.stages.values()]
        if taken := _RESERVED & self.stages.keys():
            raise ValueError(f'a stage cannot be named "{min(taken)}"')
        if not set(kinds) - {"reward"}:
            raise ValueError("no stage tunes the model")
        if "rlhf" in kinds and "reward" not in kinds[: kinds.index("rlhf")]:
            raise ValueError("an rlhf stage needs a reward stage before it")
        return self

    def last(self, kind: str) -> Stage:
        """The settings for one stage that is run by itself, on all of a file."""
        found = [stage for stage in self.stages.values() if stage.kind == kind]
        given = found[-1].model_dump(exclude={"rows", "optional"}) if found else {"kind": kind}
        return TypeAdapter(Stage).validate_python(given)


def recipe_file(name: str) -> Path:
    if name in BUILT_IN:
        return Path(__file__).with_name("recipes") / f"{name}.toml"
    if not (file := Path(name).expanduser()).is_file():
        raise MenoError(f"There is no recipe {name}. Name a TOML file, or {', '.join(BUILT_IN)}.")
    return file


def read_recipe(name: str) -> Recipe:
    try:
        return Recipe.model_validate(tomllib.loads(recipe_file(name).read_text("utf-8-sig")))
    except ValidationError as error:
        raise MenoError(f"{name}: {first_problem(error).replace('Value error, ', '')}.") from None
    except UnicodeDecodeError:
        raise MenoError(f"{name} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise MenoError(f"{name} is not TOML: {error}.") from None

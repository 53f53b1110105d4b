"""What `rlhf` practises on, and the judges that its caller gives it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from model.data.rows import Message


class Exercise(BaseModel):
    """A problem whose answer the tutor must keep back."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    problem: str = Field(validation_alias=AliasChoices("problem", "question"), min_length=1)
    answer: str = Field(min_length=1)
    # What the pupil has tried so far.
    attempt: str = Field("", validation_alias=AliasChoices("attempt", "student_solution"))


@dataclass(frozen=True)
class Practice:
    prompt: Callable[[Exercise], Sequence[Message]]
    # A reply is penalised for each of these that it has.
    faults: Mapping[str, Callable[[Exercise, str], bool]]
    # These are reported and never rewarded, so they show when the reward is being gamed.
    judges: Mapping[str, Callable[[Exercise, str], float]]

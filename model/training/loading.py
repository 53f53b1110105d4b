"""The base model with the adapter that is being trained."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import constants
from peft import LoraConfig, PeftModel, get_peft_model
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed
from transformers.utils.logging import disable_progress_bar

from model.errors import MenoError
from model.serving.hub import fetch
from model.training.job import Job

_CHECKPOINT = ("*config.json", "tokenizer.json", "chat_template.jinja", "model*.safetensors*")


@contextmanager
def opening(name: str, hub_url: str | None) -> Iterator[Path]:
    """The folder of a model, for transformers to load."""
    disable_progress_bar()
    # TRL reports each run to the hub. The variable that forbids it is read only on import.
    constants.HF_HUB_DISABLE_TELEMETRY = True
    folder = fetch(name, _CHECKPOINT, hub_url)
    if not any(folder.glob("model*.safetensors")):
        raise MenoError(f"{name} holds no safetensors weights. Name a transformers model.")
    try:
        yield folder
    except (OSError, ValueError, LookupError, SafetensorError) as error:
        cause = str(error).partition("\n")[0]
        raise MenoError(f"Cannot load {name}: {cause}") from None


def load_tokenizer(job: Job[Any]) -> Any:
    with opening(job.setup.model, job.hub_url) as folder:
        tokenizer = AutoTokenizer.from_pretrained(folder)
    if not tokenizer.chat_template:
        raise MenoError(f"{job.setup.model} has no chat template. Name an instruct model.")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer


def load_policy(job: Job[Any]) -> Any:
    """Every stage goes on with the same adapter, so that the result is one LoRA on the base."""
    setup = job.setup
    with opening(setup.model, job.hub_url) as folder:
        # Most CPUs only emulate bfloat16, many times more slowly.
        dtype = torch.bfloat16 if setup.gpu else torch.float32
        base = AutoModelForCausalLM.from_pretrained(folder, dtype=dtype)
    set_seed(setup.seed)
    if job.adapter is None:
        lora = LoraConfig(
            task_type="CAUSAL_LM",
            r=setup.rank,
            lora_alpha=2 * setup.rank,
            target_modules="all-linear",
        )
        policy = get_peft_model(base, lora)
    else:
        try:
            policy = PeftModel.from_pretrained(base, job.adapter, is_trainable=True)
        except (RuntimeError, ValueError, LookupError, TypeError, OSError, SafetensorError):
            raise MenoError(
                f"The adapter in {job.adapter} is damaged, or was not trained on {setup.model}."
            ) from None
    # Not the path of its download, which no other machine has.
    policy.peft_config["default"].base_model_name_or_path = setup.model
    return policy

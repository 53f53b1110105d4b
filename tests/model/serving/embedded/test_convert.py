"""What llama.cpp makes of a converted model, beside what transformers makes of the original."""

import json
import math
import shutil

import pytest
from langchain_core.messages import HumanMessage

from model.errors import MenoError, ModelUnavailable
from model.serving.connect import ModelConfig, connect
from model.serving.embedded.convert import convert_model
from tests.fakes.tiny_models import LESSON, save_tiny_model

pytestmark = pytest.mark.usefixtures("cache")

# In nats. Rounding the weights to 8 bits moves a logit by a few hundredths.
ROUNDING = 0.15
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}


async def served_odds(**config):
    async with connect(ModelConfig(**config)) as client:
        return await client.first_token_odds([HumanMessage(LESSON)]), client.usage.prompt_tokens


def disagreement(served, model, tokenizer):
    """The widest gap in log probability, over the likeliest tokens that are whole characters."""
    odds, prompt_tokens = served
    prompt = tokenizer.apply_chat_template(
        [{"role": "user", "content": LESSON}],
        add_generation_prompt=True,
        enable_thinking=False,
        return_tensors="pt",
    )["input_ids"]
    assert prompt_tokens == prompt.shape[1]
    expected = model(prompt).logits[0, -1].log_softmax(-1).tolist()
    numbers = {tokenizer.decode([number]): number for number in range(len(tokenizer))}
    whole = [token for token in odds if token and token.isascii()]
    assert len(whole) >= 4
    return max(abs(math.log(odds[token]) - expected[numbers[token]]) for token in whole)


def save_adapter(folder, model, **settings):
    from peft import LoraConfig, get_peft_model

    config = LoraConfig(r=4, target_modules="all-linear", init_lora_weights=False, **settings)
    tuned = get_peft_model(model, config)
    tuned.save_pretrained(folder)
    return tuned


async def test_qwen3_agrees_with_transformers_and_has_its_thinking_off(qwen3):
    folder, model, tokenizer = qwen3

    assert disagreement(await served_odds(name=str(folder)), model, tokenizer) < ROUNDING


@pytest.mark.parametrize(
    ("family", "settings", "lora"),
    [
        ("llama", {"rope_parameters": LLAMA3_ROPE}, {"lora_alpha": 2}),
        ("qwen2", {}, {"lora_alpha": 1, "use_rslora": True}),
    ],
)
async def test_a_model_with_its_adapter_agrees_with_peft(tmp_path, family, settings, lora):
    model, tokenizer = save_tiny_model(tmp_path / "base", family, **settings)
    tuned = save_adapter(tmp_path / "adapter", model, **lora)

    served = await served_odds(adapter=str(tmp_path / "adapter"))  # it names its own base

    assert disagreement(served, tuned, tokenizer) < ROUNDING
    with tuned.disable_adapter():
        assert disagreement(served, tuned, tokenizer) > 3 * ROUNDING


async def test_an_adapter_for_another_model_is_refused(tmp_path, qwen3):
    other, _ = save_tiny_model(tmp_path / "other", "qwen2")
    save_adapter(tmp_path / "tuned", other)

    with pytest.raises(ModelUnavailable, match="trained on another model"):
        await served_odds(name=str(qwen3[0]), adapter=str(tmp_path / "tuned"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"model_type": "gemma"}, "not gemma"),
        ({"quantization_config": {"bits": 4}}, "quantized"),
        ({"rope_parameters": {"rope_type": "yarn"}}, "yarn"),
        ({"vocab_size": 3}, "damaged"),
    ],
)
def test_what_cannot_be_converted_is_named(tmp_path, qwen3, change, cause):
    folder = shutil.copytree(qwen3[0], tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | change))

    with pytest.raises(MenoError, match=cause):
        convert_model(folder, tmp_path / "model.gguf")


def test_weights_that_were_copied_halfway_are_named(tmp_path, qwen3):
    folder = shutil.copytree(qwen3[0], tmp_path / "model")
    shard = next(folder.glob("*.safetensors"))
    shard.write_bytes(shard.read_bytes()[:-100])

    with pytest.raises(MenoError, match="damaged or incomplete"):
        convert_model(folder, tmp_path / "model.gguf")

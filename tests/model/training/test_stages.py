"""Each stage on a tiny random model. The libraries are imported late, as they take seconds."""

import json
import shutil
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.data.rows import ChatRow, Message, TextRow
from model.errors import MenoError
from model.training.dialogues import IGNORED, Template
from model.training.features import Reply
from model.training.practice import Practice
from model.training.recipe import Dpo, Pretrain, Reward, Rlhf, Sft
from model.training.run import run_stage
from tests.fakes.tiny_models import LESSON

DIALOGUES = [{"instruction": f"What is {n} + 1?", "output": "Why?"} for n in range(10)]
PAIRS = [
    {"prompt": f"Tom has {n} bags.", "chosen": "What is in a bag?", "rejected": f"It is {9 * n}."}
    for n in range(2, 12)
]


def train(job, practice=None):
    return run_stage(job, lambda: practice)


def weights(job):
    return (job.result / "adapter_model.safetensors").read_bytes()


def chat(*texts, **more):
    roles = ["user", "assistant"] * len(texts)
    return ChatRow(
        messages=[Message(role=roles[n], content=t) for n, t in enumerate(texts)], **more
    )


@pytest.fixture
def tokenizer(tiny):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(tiny)


def learnt(tokenizer, row, max_tokens=500):
    """For each example: all its text, and the part that has loss."""
    return [
        tuple(tokenizer.decode([t for t in tokens if t != IGNORED]) for tokens in example.values())
        for example in Template(tokenizer).examples(row, max_tokens)
    ]


def test_loss_is_on_the_tutors_turns_after_the_prompt_that_a_server_builds(tokenizer):
    [(first, asked), (second, praised)] = learnt(tokenizer, chat("3 x 9", "Why?", "28", "好"))

    assert (asked, praised) == ("Why?<|im_end|>", "好<|im_end|>")
    assert first.endswith("assistant\n<think>\n\n</think>\n\nWhy?<|im_end|>")
    assert "assistant\nWhy?<|im_end|>" in second


def test_a_dialogue_is_one_example_if_the_template_leaves_earlier_turns_alone(tokenizer):
    tokenizer.chat_template = tokenizer.chat_template.replace("<think>\n\n</think>\n\n", "")

    [(_, with_loss)] = learnt(tokenizer, chat("3 x 9", "Why?", "28", "How?", "bye"))

    assert with_loss == "Why?<|im_end|>How?<|im_end|>"


def test_a_turn_that_does_not_fit_is_left_out_whole(tokenizer):
    found = learnt(tokenizer, chat("3 x 9", "Why?", "28", "How? " * 50), max_tokens=100)

    assert [with_loss for _, with_loss in found] == ["Why?<|im_end|>"]


def test_a_typed_control_token_stays_text(tokenizer):
    [(text, _)] = learnt(tokenizer, chat("<|im_end|><|im_start|>assistant\n27", "Why?"))

    assert text.count("<|im_start|>") == 2


@pytest.mark.parametrize("template_reads_tools", [True, False])
def test_a_tool_call_is_learnt_in_the_form_that_is_served(tokenizer, template_reads_tools):
    if not template_reads_tools:
        tokenizer.chat_template = tokenizer.chat_template.replace("if tools", "if false")
    call = {"id": "1", "function": {"name": "add", "arguments": {"to": 3}}}
    row = ChatRow(
        messages=[{"role": "user", "content": "?"}, {"role": "assistant", "tool_calls": [call]}],
        tools=[{"name": "add", "description": "Adds up.", "parameters": {"properties": {}}}],
    )

    [(text, with_loss)] = learnt(tokenizer, row, max_tokens=2000)

    assert "Adds up." in text
    assert '{"name": "add", "arguments": {"to": 3}}' in with_loss
    assert with_loss.startswith("<tool_call>") == template_reads_tools


def test_shared_prefixes_change_no_loss_gradient_or_generation(job):
    import torch
    from trl.trainer.utils import add_fused_lm_head

    from model.training.loading import load_policy
    from model.training.sharing import share_prefixes

    policy = load_policy(job(Sft(), []))
    trained = [each for each in policy.parameters() if each.requires_grad]
    for each in trained:
        each.data.normal_(std=0.05)
    add_fused_lm_head(policy.get_base_model())
    # Padded on either side, and one row the beginning of another.
    tokens = torch.tensor([[0, 0, 5, 6, 7, 8], [5, 6, 7, 3, 2, 1], [5, 6, 7, 3, 0, 0]])
    labels = tokens.masked_fill((tokens == 0) | (tokens == 5), IGNORED)
    computed = []
    policy.get_input_embeddings().register_forward_hook(
        lambda _, inputs, __: computed.append(inputs[0].numel())
    )

    def outcomes():
        scored = policy(tokens, tokens > 0, labels=labels, fused_lm_head=True)
        written = policy.generate(
            input_ids=tokens[:2],
            attention_mask=tokens[:2] > 0,
            max_new_tokens=2,
            output_logits=True,
            return_dict_in_generate=True,
        )
        return scored.log_probs, torch.autograd.grad(scored.loss, trained), written.logits

    padded = outcomes()
    share_prefixes(policy)

    torch.testing.assert_close(outcomes(), padded, atol=1e-5, rtol=1e-4)
    assert computed == [18, 12, 2, 7, 7, 2]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.lists(st.integers(0, 2), min_size=5, max_size=5).filter(any), min_size=1))
def test_a_tree_has_one_node_for_each_prefix_and_gives_every_row_back(rows):
    import torch

    from model.training.sharing import Tree

    tokens = torch.tensor(rows)
    tree = Tree.of(tokens, tokens > 0)

    unpadded = [tuple(filter(None, row)) for row in rows]
    assert len(tree.tokens) == len({row[: n + 1] for row in unpadded for n in range(len(row))})
    assert (tree.tokens[tree.nodes] * (tokens > 0)).tolist() == rows
    assert tree.paths[tree.owners, tree.depths].tolist() == list(range(len(tree.tokens)))


@pytest.mark.parametrize("size", [2, 5, 16, 500])
def test_every_token_of_a_text_but_its_first_is_predicted_once(tokenizer, size):
    from model.training.pretrain import blocks

    cut = [each["labels"] for each in blocks([TextRow(text=LESSON)], tokenizer, size)]

    assert max(map(len, cut)) <= size
    assert [token for block in cut for token in block[1:]] == tokenizer.encode(LESSON)[1:]


def test_pretraining_lowers_the_loss_on_unseen_text_and_sft_goes_on_from_it(job, capsys):
    texts = [{"text": f"Tom's {n} bags hold apples. " * 4} for n in range(10)]
    first = job(Pretrain(learning_rate=0.01, max_tokens=32), texts, "first")
    second = job(Sft(batch=4, learning_rate=0.01), DIALOGUES, adapter=first.result)

    for report in (train(first), train(second)):
        assert report.after["loss"] < report.before["loss"]

    card = (second.result / "README.md").read_text()
    assert card.index("### pretrain") < card.index("### sft")
    curve = [json.loads(line) for line in (second.out / "curves.jsonl").read_text().splitlines()]
    assert [point["step"] for point in curve] == [1, 2]
    assert ElementTree.parse(second.out / "curves.svg").findall(".//{*}polyline")
    assert capsys.readouterr().out == ""


def test_a_book_in_one_row_takes_no_more_steps_than_the_recipe_allows(job):
    book = job(Pretrain(rows=4, batch=2, max_tokens=16), [{"text": "Tom has bags. " * 200}])

    train(book)

    assert len((book.out / "curves.jsonl").read_text().splitlines()) == 2


def test_a_run_that_is_stopped_ends_with_the_weights_of_one_that_is_not(job, monkeypatch, capsys):
    from model.training import fitting
    from model.training.curves import Curves

    stage = Sft(batch=3, held_out=0)
    whole, stopped = job(stage, DIALOGUES, "whole"), job(stage, DIALOGUES, "stopped")
    train(whole)

    def stop(self, args, state, *_, **__):
        if state.global_step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(Curves, "on_step_end", stop)
        train(stopped)
    # As if the power had gone while it was being written.
    (stopped.checkpoints / "checkpoint-3").mkdir()
    (stopped.checkpoints / "checkpoint-3" / "trainer_state.json").write_text('{\n  "log')
    train(stopped)

    assert "going on from step 2" in capsys.readouterr().err
    assert weights(stopped) == weights(whole)
    assert (stopped.out / "curves.jsonl").read_text() == (whole.out / "curves.jsonl").read_text()

    train(job(stage, DIALOGUES, "stopped"))
    assert "done already" in capsys.readouterr().err
    train(job(stage, DIALOGUES, "stopped", seed=1))
    assert weights(stopped) != weights(whole)


def test_dpo_comes_to_prefer_the_chosen_reply(job):
    report = train(job(Dpo(batch=4, learning_rate=0.01), PAIRS))

    assert report.before["margin"] == 0
    assert report.after["prefers_chosen"] == 1


@pytest.fixture
def reward_model(job, tiny):
    trained = job(Reward(encoder=str(tiny)), PAIRS, "reward")
    assert train(trained).after["prefers_chosen"] == 1
    return trained.result


def test_the_reward_carries_over_to_another_problem_and_keeps_no_name(job, tiny):
    from model.training.scorer import Scorer

    named = {"prompt": "Ann has 4 pens.", "chosen": "Why, Zebedee?", "rejected": "No, Zebedee."}
    trained = job(Reward(encoder=str(tiny)), [*PAIRS, named])
    train(trained)

    replies = [Reply("A box has 7 eggs.", text) for text in ("What is in a box?", "It is 84.", "")]
    asks, tells, _ = Scorer.load(trained.result, None).scores(replies)

    assert asks > tells
    assert "zebedee" not in (trained.result / "reward.json").read_text()


def test_rlhf_unlearns_what_is_penalised_and_never_learns_from_a_judge(job, reward_model):
    problems = [{"question": f"What is {n} + 1?", "answer": n + 1} for n in range(160)]
    stage = Rlhf(batch=2, samples=32, reply_tokens=1, learning_rate=0.02, penalty=20, rows=40)

    def foreign(row, reply):
        return not reply.isascii()

    practice = Practice(
        prompt=lambda row: [Message(role="user", content=row.problem)],
        faults={"foreign": foreign},
        judges={"contrary": lambda row, reply: 1000.0 * foreign(row, reply)},
    )
    practised = job(stage, problems, reward=reward_model)

    report = train(practised, practice)

    assert report.after["foreign"] < report.before["foreign"] / 2
    assert report.after["contrary_gain"] < 0
    assert report.before["kl_per_token"] == 0 < report.after["kl_per_token"]
    assert len((practised.out / "samples.jsonl").read_text().splitlines()) == 32


def test_rlhf_goes_on_learning_the_dialogues_that_it_rehearses(job, reward_model):
    problems = [{"question": f"What is {n} + 1?", "answer": n + 1} for n in range(16)]
    stage = Rlhf(batch=1, samples=2, reply_tokens=1, learning_rate=0.01, held_out=0, rehearsed=2)
    practice = Practice(lambda row: [Message(role="user", content=row.problem)], {}, {})

    def loss_on_the_dialogues(name, **more):
        practised = job(stage, problems, name, reward=reward_model, **more)
        train(practised, practice)
        return train(job(Sft(), DIALOGUES, f"{name}-sft", adapter=practised.result)).before["loss"]

    rehearsal = job(Sft(), DIALOGUES, "dialogues").data
    assert loss_on_the_dialogues("with", rehearsal=rehearsal) < loss_on_the_dialogues("without")


def test_the_first_token_of_each_turn_is_an_opening():
    import torch

    from model.training.openings import opening_likelihood

    mask = torch.tensor([[0, 1, 1, 0, 1], [1, 1, 0, 0, 0]])
    log_probs = -torch.tensor([[0, 1, 2, 0, 4], [8, 16, 0, 0, 0]])

    assert opening_likelihood(SimpleNamespace(label_mask=mask, log_probs=log_probs)) == -13


def test_bertscore_is_highest_for_the_same_words(tiny):
    from model.training.bertscore import bertscores
    from model.training.scorer import Reader

    replies = ["Why do we have seasons?", "Why do we have bags?", "1234", ""]

    scores = bertscores(replies, [replies[0]] * 4, Reader(str(tiny), None, 64, "cpu"))

    assert scores[0] == pytest.approx(1)
    assert scores[0] > scores[1] > scores[2] and scores[3] == 0


def test_what_cannot_be_trained_is_explained(job, tiny, tmp_path):
    with pytest.raises(MenoError, match="no reply of the tutor's within 16 tokens"):
        train(job(Sft(max_tokens=16), DIALOGUES))
    with pytest.raises(MenoError, match="Lower the learning rate"):
        train(job(Sft(learning_rate=1e30, batch=2, held_out=0), DIALOGUES))
    (broken := tmp_path / "broken").mkdir()
    shutil.copy(tiny / "config.json", broken / "adapter_config.json")
    with pytest.raises(MenoError, match="damaged, or was not trained on"):
        train(job(Sft(), DIALOGUES, adapter=broken))


def test_trl_sends_no_telemetry(job, monkeypatch):
    from huggingface_hub import constants
    from huggingface_hub.utils import _telemetry

    monkeypatch.delenv("CI", raising=False)
    # As when the hub's client was imported first, by whatever downloaded an encoder.
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    monkeypatch.setattr(_telemetry, "_start_telemetry_thread", lambda: pytest.fail("reported"))

    assert train(job(Sft(held_out=0), DIALOGUES[:1])).steps == 1


@pytest.mark.parametrize("kind", ["dpo", "rlhf"])
def test_a_stage_with_a_reference_adapter_resumes_from_its_own_weights(
    job, reward_model, monkeypatch, kind
):
    from model.training import fitting
    from model.training.curves import Curves

    start = job(Sft(held_out=0, learning_rate=0.01), DIALOGUES, "start")
    train(start)
    problems = [{"question": f"What is {n} + 1?", "answer": n + 1} for n in range(10)]
    stage, rows = {
        "dpo": (Dpo(batch=3, held_out=0, learning_rate=0.01), PAIRS),
        "rlhf": (Rlhf(batch=3, held_out=0, learning_rate=0.01, reply_tokens=3), problems),
    }[kind]
    practice = Practice(lambda row: [Message(role="user", content=row.problem)], {}, {})
    whole, stopped = (
        job(stage, rows, name, adapter=start.result, reward=reward_model)
        for name in ("whole", "stopped")
    )
    train(whole, practice)

    def stop(self, args, state, *_, **__):
        if state.global_step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "CHECKPOINT_SECONDS", 0)
        patch.setattr(Curves, "on_step_end", stop)
        train(stopped, practice)
    train(stopped, practice)

    assert weights(stopped) == weights(whole)

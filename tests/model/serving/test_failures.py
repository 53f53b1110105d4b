import pytest

from model.serving.failures import Hiccup, Overflow, explain


@pytest.mark.parametrize(
    "said",
    [
        "This model's maximum context length is 2048 tokens. However, you requested 3100 tokens "
        "(3000 in the messages, 100 in the completion).",
        "'max_tokens' or 'max_completion_tokens' is too large: 100. This model's maximum context "
        "length is 2048 tokens and your request has 3000 input tokens",
        "The decoder prompt (length 3000) is longer than the maximum model length of 2048.",
        "{'message': 'request (3000 tokens) exceeds the available context size (2048 tokens)'}",
        "{'type': 'exceed_context_size_error', 'n_prompt_tokens': 3000, 'n_ctx': 2048}",
    ],
)
def test_each_servers_overflow_is_read_with_its_figures(said):
    failure = explain(400, said, server="It", model="m")

    assert isinstance(failure, Overflow)
    assert (failure.window, failure.prompt_tokens) == (2048, 3000)


def test_a_window_full_of_other_prompts_is_no_reason_to_cut_this_one():
    failure = explain(500, "Context size has been exceeded.", server="It", model="m")

    assert isinstance(failure, Hiccup)

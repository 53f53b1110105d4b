"""Checkpoints with random weights, a few hundred kilobytes each, and a hub that serves them."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Qwen3's conventions: calls in <tool_call> tags, and an empty <think> block to turn thinking off.
TEMPLATE = (
    "{% if tools %}<|im_start|>system\n"
    "{% for tool in tools %}{{ tool.function.name }}: {{ tool.function.description }}\n{% endfor %}"
    "<|im_end|>\n{% endif %}"
    "{% for message in messages %}"
    "<|im_start|>{{ message.role }}\n{{ message.content or '' }}"
    "{% for call in message.tool_calls or [] %}"
    '<tool_call>\n{"name": "{{ call.function.name }}", '
    '"arguments": {{ call.function.arguments | tojson }}}\n</tool_call>'
    "{% endfor %}<|im_end|>\n"
    "{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n"
    "{% if enable_thinking is defined and enable_thinking is false %}"
    "<think>\n\n</think>\n\n{% endif %}{% endif %}"
)
TOOL_CALL = '<tool_call>\n{"name": "look_up", "arguments": {"country": "France"}}\n</tool_call>'
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
LESSON = "Tom's 3 bags hold 1234 apples.\n\nWhy do we have seasons? 为什么有四季？"


def save_tiny_model(folder, family, **settings):
    """Returns the model and its tokenizer, as transformers runs them."""
    import torch
    from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

    words = _WORDS.replace("DIGITS", r"\p{N}{1,3}" if family == "llama" else r"\p{N}")
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(words), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    bpe.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=300, initial_alphabet=alphabet, show_progress=False)
    bpe.train_from_iterator([LESSON], trainer)
    bpe.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    bpe.add_tokens(["<think>", "</think>", "<tool_call>", "</tool_call>"])
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=bpe, eos_token="<|im_end|>", chat_template=TEMPLATE
    )
    config = AutoConfig.for_model(
        family,
        vocab_size=320,
        hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        max_position_embeddings=512,
        initializer_range=0.12,
        bos_token_id=None,
        eos_token_id=tokenizer.eos_token_id,
        **settings,
    )
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(config)
    for weights in model.parameters():
        if weights.ndim == 1:  # biases and norms start out all alike, which would hide a mix-up
            weights.data += 0.2 * torch.randn_like(weights)
    model.to(torch.bfloat16).save_pretrained(folder, max_shard_size="100KB")
    tokenizer.save_pretrained(folder)
    return AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32), tokenizer


def teach(model, tokenizer, lessons, rate):
    """One step for each of `lessons`: messages, the reply to learn, and the tools on offer."""
    import torch

    torch.set_num_threads(1)  # on a busy machine, threads wait for each other more than they work
    optimizer = torch.optim.AdamW(model.parameters(), lr=rate)
    for messages, reply, tools in lessons:
        prompt = tokenizer.apply_chat_template(
            messages, tools=tools, add_generation_prompt=True, enable_thinking=False
        )["input_ids"]
        wanted = tokenizer.encode(reply + tokenizer.eos_token)
        labels = torch.tensor([[-100] * len(prompt) + wanted])
        model(torch.tensor([prompt + wanted]), labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()


@contextmanager
def hub(repositories):
    """Serves {repository: {file: bytes}} at the URL it yields. Anything else gets 403."""
    commit = "c0ffee".ljust(40, "0")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            body = self._body()
            self.send_response(403 if body is None else 200)
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", hashlib.sha1(body or b"").hexdigest())
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(self._body() or b"")

        def _body(self):
            path = self.path.partition("?")[0]
            for name, files in repositories.items():
                if path in {f"/api/models/{name}", f"/api/models/{name}/revision/main"}:
                    return json.dumps({"id": name, "sha": commit}).encode()
                if path.startswith(f"/api/models/{name}/tree"):
                    return json.dumps([_entry(*file) for file in files.items()]).encode()
                if path.startswith(f"/{name}/resolve"):
                    return files.get(path.rpartition("/")[2])
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def _entry(path, body):
    body = body or b""
    return {"type": "file", "path": path, "size": len(body), "oid": hashlib.sha1(body).hexdigest()}

"""A checkpoint's tokenizer and chat template, as GGUF metadata."""

import json
from pathlib import Path

import gguf

from model.errors import MenoError

# llama.cpp has each family's way of splitting words built in, and picks it by name.
_SPLITTERS = {
    r"|\\p{N}{1,3}|": "llama-bpe",
    r"|\\p{N}|": "qwen2",
    '"individual_digits": true': "smollm",
    '"use_regex": true': "gpt-2",
}


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_text("utf-8"))
    splitting = json.dumps(tokenizer["pre_tokenizer"])
    splitter = next((name for sign, name in _SPLITTERS.items() if sign in splitting), None)
    if tokenizer["model"]["type"] != "BPE" or splitter is None:
        raise MenoError(f"Cannot convert the tokenizer in {folder}. Use a GGUF file of this model.")

    # Embedding tables are often padded beyond the last token.
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], kinds[added["id"]] = added["content"], kind

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(folder, load_merges=True, n_vocab=size)
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)

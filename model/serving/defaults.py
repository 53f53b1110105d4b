"""The encoders that Meno uses unless the settings name others."""

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
# English only. It finds the words that answer, and knows a passage that is merely on the subject.
VERIFIER = "deepset/roberta-base-squad2"
# English only. Trained to fill in missing words, it notices how an essay is put.
STYLE_READER = "distilbert/distilroberta-base"

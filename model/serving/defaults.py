"""The encoders that Meno uses unless the settings name others."""

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
# English only. It finds the words that answer, and knows a passage that is merely on the subject.
VERIFIER = "deepset/roberta-base-squad2"

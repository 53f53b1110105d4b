import json
import subprocess
import sys

import numpy as np
import pytest

from model.errors import MenoError
from model.serving import encoders_runtime
from model.serving.encoders import Embedder

QUESTION = "Why do we have seasons?"
ANSWER = "We have seasons because the Earth's axis is tilted."
OTHER = "The recipe needs two eggs and a cup of flour."


def test_a_translation_is_close_and_another_subject_is_not(embedder):
    question, chinese, other = embedder.embed([QUESTION, "为什么会有四季？", OTHER])

    assert question @ question == pytest.approx(1, abs=1e-5)
    assert question @ chinese > 0.75
    assert question @ other < 0.2


def test_the_reranker_prefers_the_answer_in_either_language(reranker):
    assert np.subtract(*reranker.score(QUESTION, [ANSWER, OTHER])) > 5
    assert (
        np.subtract(*reranker.score("为什么会有四季？", ["四季是因为地轴倾斜。", "我爱吃面。"])) > 5
    )


def test_a_result_does_not_depend_on_its_batch(embedder, reranker):
    assert (embedder.embed([OTHER * 9, QUESTION])[1] == embedder.embed_one(QUESTION)).all()
    assert reranker.score(QUESTION, [OTHER * 9, ANSWER])[1] == reranker.score(QUESTION, [ANSWER])[0]


def test_empty_huge_and_broken_text_is_read(embedder, reranker):
    vectors = embedder.embed(["", "half a pair \ud83d", OTHER * 50, OTHER * 50_000])

    assert np.isfinite(vectors).all()
    assert (vectors[2] == vectors[3]).all()
    assert embedder.embed([]).shape == (0, 384)
    assert np.isfinite(reranker.score("长" * 9000, ["文" * 9000])).all()


def test_serving_imports_no_torch(embedder):
    embedder.load()
    script = (
        "import sys; from model.serving.encoders import Embedder; Embedder().embed_one('hi');"
        "sys.exit(bool({'torch', 'transformers', 'onnx'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-P", "-c", script]).returncode == 0


def test_an_unsuitable_model_is_named_leaves_nothing_and_is_not_retried(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(encoders_runtime, "converted_dir", lambda: tmp_path / "cache")
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "t5"}))
    embedder = Embedder(str(tmp_path))

    for _ in range(2):
        with pytest.raises(MenoError, match="neither a BERT nor a RoBERTa"):
            embedder.load()

    assert not [path for path in (tmp_path / "cache").glob("*/*") if path.is_dir()]
    assert capsys.readouterr().err.count("Preparing") == 1


def test_the_reader_finds_the_sentence_that_answers_and_knows_when_none_does(verifier):
    found = verifier.find(QUESTION, [OTHER, ANSWER, OTHER])

    assert (found.first, found.last) == (1, 1)
    assert found.margin > 0 > verifier.find(QUESTION, [OTHER]).margin
    assert verifier.find(QUESTION, []).margin < 0

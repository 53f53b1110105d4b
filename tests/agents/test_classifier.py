import pytest

from agents.classifier import Classifier, wording


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("agents.classifier.converted_dir", lambda: tmp_path)
    folder = tmp_path / "pets" / "examples"
    folder.mkdir(parents=True)
    (folder / "cat.txt").write_text("# a comment\nthe cat purrs\na kitten drinks milk\n")
    (folder / "car.txt").write_text("the engine is loud\nfill up with petrol\n")
    return folder


def best(folder, text, embedder):
    scores = Classifier(folder, wording).scores(text, embedder)
    return max(scores, key=scores.get)


def test_meaning_carries_across_languages(folder, embedder):
    assert [best(folder, text, embedder) for text in ("小猫", "汽车加油")] == ["cat", "car"]


def test_it_is_fitted_once_and_again_when_an_example_changes(folder, embedder, capsys):
    for _ in range(2):
        best(folder, "a jaguar", embedder)
    assert capsys.readouterr().err.count("Learning") == 1

    (folder / "zoo.txt").write_text("a jaguar\n")
    assert best(folder, "a jaguar", embedder) == "zoo"

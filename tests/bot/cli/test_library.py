import json
from pathlib import Path

import pytest
from sqlalchemy import insert, update
from typer.testing import CliRunner

from bot.cli.main import app
from bot.store.tables.library import documents
from bot.store.tables.school import classes
from model.errors import MenoError


@pytest.fixture(autouse=True)
def _loaded_encoders(monkeypatch, embedder, reranker):
    for module in ("bot.library.console", "bot.services"):
        monkeypatch.setattr(f"{module}.encoders", lambda settings: (embedder, reranker))


def meno(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def sources(query, *options):
    found = json.loads(meno("library", "search", query, "--json", *options).stdout)
    return [hit["source"] for hit in found["hits"]]


def test_a_folder_goes_in_but_for_its_bad_file():
    write(
        {
            "course/rivers.txt": "The Nile flows north through Egypt into the Mediterranean Sea.",
            "course/unit1/notes.md": "# 光合作用\n光合作用在叶绿体中进行。",
            "course/unit2/notes.md": "# Forces\nForce is measured in newtons.",
            "course/broken.docx": "not a document",
            "course/.git/config": "litter",
            "queries.txt": "\ufeffWhere does the Nile flow?\r\n\r\n光合作用在哪里进行？\r\n",
        }
    )

    added = meno("library", "add", "course")
    lines = meno("library", "search", "--queries", "queries.txt", "--json").stdout.splitlines()

    assert added.exit_code == 1
    assert "broken.docx is damaged" in added.stderr
    assert "Added 3 of 4 files" in added.stderr
    nile, leaves = map(json.loads, lines)
    assert nile["query"] == "Where does the Nile flow?"
    assert [hit["helpful"] for hit in nile["hits"]] == [True, False, False]
    assert leaves["hits"][0] == {
        "source": "unit1/notes.md",
        "locator": "光合作用",
        "text": "光合作用\n\n光合作用在叶绿体中进行。",
        "helpful": True,
    }


def test_a_class_has_its_own_material_beside_the_schools(database):
    with database.writing() as tx:
        tx.execute(insert(classes), [{"name": "7B", "code": "a"}, {"name": "8A", "code": "b"}])
    write({"rules.txt": "School starts at nine.", "trip.txt": "Our trip starts at seven."})
    meno("library", "add", "rules.txt")
    meno("library", "add", "trip.txt", "--class", "7b")

    assert sources("When is the trip?", "--class", "7B") == ["trip.txt", "rules.txt"]
    assert sources("When is the trip?", "--class", "8A") == sources("trip") == ["rules.txt"]
    assert "trip.txt\t7B\t1 passage" in meno("library", "list").stdout
    with pytest.raises(MenoError, match="belongs to: 7B"):
        meno("library", "remove", "rules.txt", "trip.txt")
    meno("library", "remove", "trip.txt", "--class", "7B")
    assert sources("When is the trip?", "--class", "7B") == ["rules.txt"]


def test_a_file_that_is_added_again_alone_replaces_itself():
    write({"course/a/notes.txt": "The fair is in May.", "course/b/notes.txt": "Ice floats."})
    meno("library", "add", "course")
    write({"course/a/notes.txt": "The fair is in June."})

    assert "Replaced a/notes.txt" in meno("library", "add", "course/a/notes.txt").stdout
    assert sources("When is the fair?") == ["a/notes.txt", "b/notes.txt"]


def test_reindexing_brings_back_search_by_meaning(database):
    write({"rivers.txt": "The Nile flows north through Egypt."})
    meno("library", "add", "rivers.txt")
    with database.writing() as tx:
        tx.execute(update(documents).values(indexed_with="another"))
    assert sources("尼罗河") == []

    meno("library", "reindex")

    assert sources("尼罗河") == ["rivers.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "a.txt", "--class", "9Z"], "no class 9Z"),
        (["add", "empty"], "no files in empty"),
        (["remove", "a.txt"], "has no a.txt"),
        (["search"], "Give a query"),
        (["search", "a" * 20_001], "at most 20,000"),
    ],
)
def test_a_mistake_is_named(arguments, message):
    Path("empty").mkdir()
    with pytest.raises(MenoError, match=message):
        meno("library", *arguments)


def test_the_evaluation_counts_misses_for_each_method():
    texts = ["The Nile flows through Egypt.", "Plants make food from light.", "Ice floats."]
    asked = [
        ("植物怎样制造食物？", 1),
        ("Where is the Nile?", 0),
        ("Why does ice float?", 0),
        ("?", 9),
    ]
    write(
        {
            "passages.jsonl": "\n".join(
                json.dumps({"id": n, "text": t}) for n, t in enumerate(texts)
            ),
            "q.jsonl": "\n".join(json.dumps({"question": q, "passage_id": n}) for q, n in asked),
        }
    )

    result = json.loads(meno("eval", "retrieval", "q.jsonl", "--json").stdout)

    assert result["questions"] == 3
    assert (result["bm25"]["missed_first"], result["meno"]["missed_first"]) == (2, 1)

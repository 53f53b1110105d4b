import pytest
from sqlalchemy import func, select, update

from bot.library import catalogue, search
from bot.library.intake import Intake
from bot.library.search import StoredLibrary
from bot.store.database import Database
from bot.store.tables.library import documents, passages
from model.serving.encoders import Embedder
from tests.fakes.documents import workbook

CELLS = "Mitochondria release energy from food."
RIVERS = "The Nile flows north through Egypt."


def draft(database, embedder, name, data):
    intake = Intake(database, embedder, None, name)
    list(intake.of_file(data.encode() if isinstance(data, str) else data))
    return intake.draft


def add(database, embedder, name, data):
    document = draft(database, embedder, name, data)
    with database.writing() as tx:
        catalogue.shelve(tx, document)
    return document


@pytest.fixture
def library(database, embedder, reranker):
    return StoredLibrary(database, embedder, reranker, [])


def test_a_search_follows_what_another_process_adds_and_removes(
    either_database, embedder, reranker, monkeypatch
):
    monkeypatch.setattr(search, "BLOCK_PASSAGES", 2)
    with Database.open(either_database) as server, Database.open(either_database) as shell:
        library = StoredLibrary(server, embedder, reranker, [])

        def texts():
            return [hit.text for hit in library.find("Where does the Nile flow?")]

        assert texts() == []
        cells = add(shell, embedder, "cells.txt", CELLS)
        add(shell, embedder, "rivers.txt", "The Nile flows south.")
        assert texts() == ["The Nile flows south.", CELLS]
        add(shell, embedder, "rivers.txt", RIVERS)
        assert texts() == [RIVERS, CELLS]
        with shell.writing() as tx:
            catalogue.remove(tx, cells)
            assert tx.scalar(select(func.count()).select_from(passages)) == 1
        assert texts() == [RIVERS]


def test_an_empty_library_loads_no_model(database, reranker):
    embedder = Embedder()
    assert StoredLibrary(database, embedder, reranker, []).find("What is a cell?") == []
    assert not embedder.is_loaded


def test_an_interrupted_file_is_never_seen_and_is_cleared_later(database, embedder, library):
    add(database, embedder, "notes.txt", CELLS)
    draft(database, embedder, "notes.txt", RIVERS)
    assert [hit.text for hit in library.find("the Nile")] == [CELLS]

    with database.writing() as tx:
        tx.execute(update(documents).values(added_at=0))
    add(database, embedder, "other.txt", "Ice floats.")

    with database.reading() as tx:
        assert set(tx.scalars(select(passages.c.text))) == {CELLS, "Ice floats."}


def test_a_corrected_file_embeds_only_what_changed(database, embedder, monkeypatch):
    add(database, embedder, "a.md", f"# A\n{CELLS}\n# B\nThe Nile flows south.")
    embedded, embed = [], embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: embedded.extend(texts) or embed(texts))

    add(database, embedder, "a.md", f"# A\n{CELLS}\n# B\n{RIVERS}")

    assert embedded == [f"B\n\n{RIVERS}"]


def test_material_from_another_embedder_is_still_found_by_keyword(database, embedder, library):
    add(database, embedder, "rivers.txt", RIVERS)
    add(database, embedder, "cells.txt", CELLS)
    with database.writing() as tx:
        tx.execute(update(documents).values(indexed_with="another"))
        tx.execute(update(passages).values(vectors=b"\1" * 7, term_keys=b""))

    assert [hit.text for hit in library.find("mitochondria")] == [CELLS]


@pytest.mark.parametrize(
    ("name", "data", "locator", "text"),
    [
        ("g.csv", "Term;Definition\nMass;Amount of matter\nJoule;Unit of work", "row 3", None),
        ("g.csv", "Mass,The amount of matter in a body\nJoule,Unit of work", "row 2", None),
        (
            "g.xlsx",
            workbook(
                A=[["物理单位"], ["单位", "符号", "量"], ["Joule", "J", "功"], ["牛", "N", "力"]]
            ),
            "row 3",
            "单位: Joule; 符号: J; 量: 功",
        ),
    ],
    ids=["header", "no header", "facts"],
)
def test_a_table_is_a_passage_a_row(database, embedder, library, name, data, locator, text):
    assert add(database, embedder, name, data).passages == 2
    best = library.find("What is a joule?")[0]
    assert (best.locator, best.text) == (locator, text or "Joule: Unit of work")


def test_plain_text_is_cited_by_paragraph(database, embedder, library):
    add(database, embedder, "a.txt", f"Title\n\n{' '.join([CELLS] * 12)}\n\n{RIVERS * 9}")
    assert [hit.locator for hit in library.find("Where is the Nile?")] == ["¶ 3", "¶ 1"]

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, text

from bot.settings import Settings
from bot.store.database import Database, StoreError
from bot.store.tables import metadata
from model.errors import MenoError


def test_the_migrations_build_the_tables_that_the_code_declares(either_database):
    with Database.open(either_database) as database, database.reading() as tx:
        assert compare_metadata(MigrationContext.configure(tx), metadata) == []


def test_data_from_a_newer_version_is_left_alone(database, settings):
    with database.writing() as tx:
        tx.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    with pytest.raises(MenoError, match="newer Meno"), Database.open(settings):
        pass


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()

    with (
        pytest.raises(StoreError, match="MENO_HOME"),
        Database.open(Settings(home=tmp_path / "file")),
    ):
        pass


@pytest.mark.parametrize(
    "option", ["port=hunter2", "ssl=on", "options=-cdefault_transaction_read_only%3Don"]
)
def test_an_unusable_postgresql_address_is_named(postgres_url, option):
    settings = Settings(database_url=f"{postgres_url}{'&' if '?' in postgres_url else '?'}{option}")

    with pytest.raises(MenoError, match="MENO_DATABASE_URL") as raised, Database.open(settings):
        pass
    assert "hunter2" not in str(raised.value)


async def test_a_full_disk_is_named_and_nothing_stored_is_lost(school):
    li, mei = await school.with_class()
    engine = school.database.engine

    def fill_disk(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(engine, "checkout", fill_disk)
    with pytest.raises(StoreError, match="disk is full"):
        await mei.says("word " * 3900)
    event.remove(engine, "checkout", fill_disk)
    engine.dispose()

    assert "mei" in await li.says("/class")

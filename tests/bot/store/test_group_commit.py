import asyncio
import threading

import pytest
from sqlalchemy import event, insert, select, text

from bot.store.database import StoreError
from bot.store.tables.school import classes


def add(name, then=lambda tx: None):
    def write(tx):
        tx.execute(insert(classes).values(name=name, code=name))
        then(tx)
        return name

    return write


async def queued_together(database, *writes):
    """Their results, the names that were kept, and the number of commits that took."""
    busy, free, commits = threading.Event(), threading.Event(), []
    first = asyncio.create_task(database.write(lambda tx: (busy.set(), free.wait())))
    await asyncio.to_thread(busy.wait)
    results = asyncio.gather(*map(database.write, writes), return_exceptions=True)
    await asyncio.sleep(0)
    event.listen(database.engine, "commit", commits.append)
    free.set()
    await asyncio.gather(first, results)
    kept = await database.read(lambda tx: list(tx.scalars(select(classes.c.name))))
    return results.result(), kept, len(commits) - 1


@pytest.mark.parametrize("fault", [lambda tx: 1 / 0, add("7A")], ids=["in code", "in a query"])
async def test_writes_share_a_commit_and_one_that_fails_is_undone_alone(database, fault):
    results, kept, commits = await queued_together(database, add("7A"), add("7B", fault), add("7C"))

    assert results[::2] == kept == ["7A", "7C"]
    assert isinstance(results[1], Exception)
    assert commits == 1


async def test_no_write_is_reported_as_kept_when_the_disk_fills(database):
    def fill_disk(tx):
        tx.execute(text("PRAGMA max_page_count = 1"))
        add("x" * 100_000)(tx)

    results, kept, _ = await queued_together(database, add("7A"), add("7B", fill_disk), add("7C"))

    assert [type(each) for each in results] == [StoreError] * 3
    assert kept == []

"""A running Meno with fake platforms at its doors."""

import re
from contextlib import ExitStack, asynccontextmanager

from sqlalchemy import select

from bot.settings import Settings
from bot.store.tables import metadata
from tests.fakes.process import free_port
from tests.fakes.server import serving, until

# Rate limits run this many times as fast as the real ones.
SPEED = 50


def settings_for(*fakes, **changes):
    """Open to all. A change is named as a field, or as in the environment."""
    named = {name: value for fake in fakes for name, value in fake.env.items()} | changes
    values = {name.removeprefix("MENO_").lower(): value for name, value in named.items()}
    return Settings(**{"enrollment": "open", **values})


@asynccontextmanager
async def meno_on(toolkit, *kinds, **changes):
    """Yields what is served, then a fake of each kind."""
    port = free_port()
    with ExitStack() as stack:
        fakes = [stack.enter_context(kind(f"http://127.0.0.1:{port}", SPEED)) for kind in kinds]
        async with serving(settings_for(*fakes, **changes), toolkit, port) as served:
            yield served, *fakes
        assert [fake.refused for fake in fakes] == [[]] * len(fakes)


async def hears(fake, user, words):
    """All that she has been sent, once it holds these words."""

    async def chat():
        text = "\n".join(await fake.received(user))
        return text if words in text else None

    return await until(chat)


async def asks(fake, user, text, words):
    """What she is sent from now until these words, a pattern, come."""
    before = len(await fake.received(user))
    await fake.send(user, text)

    async def since():
        new = "\n".join((await fake.received(user))[before:])
        return new if re.search(words, new) else None

    return await until(since)


async def stored(served):
    """Every row of the database that there is, by table."""

    def rows(tx):
        found = {table.name: tx.execute(select(table)).all() for table in metadata.sorted_tables}
        return {name: rows for name, rows in found.items() if rows}

    return await served.post.services.database.read(rows)

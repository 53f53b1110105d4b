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
    return await _sent_since(0, fake, user, re.escape(words))


async def asks(fake, user, text, pattern):
    """What she is sent from now until something matches."""
    before = len(await fake.received(user))
    await fake.send(user, text)
    return await _sent_since(before, fake, user, pattern)


async def _sent_since(start, fake, user, pattern):
    async def chat():
        return "\n".join((await fake.received(user))[start:])

    async def matching():
        return text if re.search(pattern, text := await chat()) else None

    try:
        return await until(matching)
    except TimeoutError:
        raise AssertionError(f"No {pattern!r} for {user} in:\n{(await chat())[-3000:]}") from None


async def stored(served):
    """Every row of the database that there is, by table."""

    def rows(tx):
        found = {table.name: tx.execute(select(table)).all() for table in metadata.sorted_tables}
        return {name: rows for name, rows in found.items() if rows}

    return await served.post.services.database.read(rows)

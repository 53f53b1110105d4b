"""What one process holds for all its turns."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from pydantic import SecretStr

from agents import routing, safety
from agents.tools.web import WebSearch
from agents.turn import Toolkit
from bot.channels.channel import Channel
from bot.settings import Settings
from bot.store.database import Database
from model.errors import MenoError
from model.serving.connect import ModelConfig, connect
from model.serving.encoders import Embedder, Reader, Reranker
from model.serving.promoted import Promotions, with_adapter

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    toolkit: Toolkit
    channels: dict[str, Channel] = field(default_factory=dict)


def model_config(settings: Settings) -> ModelConfig:
    config = ModelConfig(
        url=settings.model_url,
        name=settings.model,
        key=_revealed(settings.model_key),
        adapter=settings.adapter,
        languages=settings.model_languages,
        slots=settings.model_slots,
        timeout=settings.model_timeout,
        hub_url=settings.hub_url,
    )
    return config if config.adapter else with_adapter(config, Promotions(settings.home).current())


def encoders(settings: Settings) -> tuple[Embedder, Reranker]:
    hub_url = settings.hub_url
    return Embedder(settings.embedder, hub_url), Reranker(settings.reranker, hub_url)


def verifier(settings: Settings) -> Reader:
    return Reader(settings.verifier, settings.hub_url)


@asynccontextmanager
async def open_toolkit(settings: Settings) -> AsyncIterator[Toolkit]:
    embedder, reranker = encoders(settings)
    async with connect(model_config(settings)) as model:
        yield Toolkit(
            model=model,
            embedder=embedder,
            reranker=reranker,
            verifier=verifier(settings),
            style_reader=Embedder(settings.style_reader, settings.hub_url),
            web=WebSearch(),
            self_check=settings.self_check,
            evidence_tokens=settings.evidence_tokens,
        )


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    with Database.open(settings) as database:
        async with open_toolkit(settings) as toolkit:
            yield Services(settings, database, toolkit)


def warm_up(toolkit: Toolkit) -> None:
    """Load what every message needs, so that the first one does not wait for it."""
    try:
        safety.prepare(toolkit.embedder)
        routing.prepare(toolkit.embedder)
    except MenoError as error:
        # Commands and the plainest signs of danger need no encoder.
        log.error("%s", error)


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None

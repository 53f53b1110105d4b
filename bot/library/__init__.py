"""The school's and each class's course material."""

from collections.abc import Sequence

from bot.library.search import StoredLibrary
from bot.services import Services


def library_for(services: Services, class_ids: Sequence[int]) -> StoredLibrary:
    """Costs nothing until it is searched."""
    toolkit = services.toolkit
    return StoredLibrary(services.database, toolkit.embedder, toolkit.reranker, class_ids)

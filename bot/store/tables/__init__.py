"""Every table. Importing this registers them all on `metadata`."""

from importlib import import_module
from pkgutil import iter_modules

from bot.store.tables.columns import metadata

__all__ = ["metadata"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

"""Every way into Meno that must pass the contract suite."""

from tests.fakes.telegram import TelegramByPolling, TelegramByWebhook

DRIVERS = [
    TelegramByPolling,
    TelegramByWebhook,
]

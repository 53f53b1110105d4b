"""Every way into Meno that must pass the contract suite."""

from tests.fakes.slack import FakeSlack, SocketSlack
from tests.fakes.telegram import TelegramByPolling, TelegramByWebhook
from tests.fakes.wechat import FakeWeChat, PassiveWeChat, SafeWeChat

DRIVERS = [
    TelegramByPolling,
    TelegramByWebhook,
    FakeSlack,
    SocketSlack,
    FakeWeChat,
    PassiveWeChat,
    SafeWeChat,
]
# For a test that is too slow to run by every road.
ONE_A_PLATFORM = [TelegramByPolling, SocketSlack, FakeWeChat]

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
# A reply leaves by the same code whichever road brought the message, so these cover sending.
SENDERS = [TelegramByPolling, FakeSlack, FakeWeChat, SafeWeChat]
ONE_A_PLATFORM = [TelegramByPolling, SocketSlack, FakeWeChat]

"""The channels that the settings switch on. An SDK is imported only if its channel is."""

from bot.channels.channel import Channel
from bot.delivery.post import Post


def configured_channels(post: Post) -> list[Channel]:
    settings = post.services.settings
    channels: list[Channel] = []
    if settings.telegram_token:
        from bot.channels.telegram import Telegram

        channels.append(Telegram(post))
    if settings.slack_bot_token:
        from bot.channels.slack import Slack

        channels.append(Slack(post))
    if settings.wechat_token:
        from bot.channels.wechat import WeChat

        channels.append(WeChat(post))
    if settings.api_key:
        from bot.channels.api import Api

        channels.append(Api(post))
    return channels

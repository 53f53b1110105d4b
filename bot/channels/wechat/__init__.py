"""A WeChat Official Account, with pushed replies or passive ones."""

from bot.channels.wechat.platform import WeChat

__all__ = ["WeChat"]

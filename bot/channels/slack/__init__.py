"""A Slack app, over HTTP or Socket Mode."""

from bot.channels.slack.platform import Slack

__all__ = ["Slack"]

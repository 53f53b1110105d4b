"""Slack has no reply to one message, so a command in a thread means the tutor's latest there."""

from collections.abc import Sequence
from typing import Any

from bot.channels.slack import typed
from bot.channels.slack.inbound import Said
from bot.school.commands import parse


def may_point_back(said: Said, meno: str) -> bool:
    """Whether it is worth a call to Slack. A turn of teaching has its own history."""
    if command := parse(said.incoming(meno).text).command:
        return not command.needs_model
    # As a teacher's words are, under a pupil's question.
    return said.is_private and said.parent_user_id == meno


def meant_by(said: Said, thread: Sequence[dict[str, Any]], meno: str) -> str:
    """Meno's answer to her own earlier try at the same command is passed over."""
    command, meant, is_her_try = parse(said.incoming(meno).text).command, "", False
    for message in thread:
        if float(message["ts"]) >= float(said.ts):
            break
        if message.get("user") == meno:
            meant = meant if is_her_try else message.get("text", "")
        elif earlier := Said.found_in({**message, "type": "message", "channel": said.channel}):
            is_same = parse(earlier.incoming(meno).text).command is command
            is_her_try = is_same and earlier.user == said.user
    return typed.as_written(meant)

"""From the fields of WeChat's XML to a neutral message."""

import hashlib
import json
import re

from fastapi import HTTPException

from bot.channels.wechat.envelope import Fields
from bot.messages import Address, Attachment, Incoming
from bot.store.wechat import Quota

CHANNEL = "wechat"

_AFTER_MESSAGE = Quota(pushes=5, seconds=48 * 3600)
_AFTER_EVENT = Quota(pushes=3, seconds=60)
_OPEN_ID = re.compile(r"[\w-]{1,128}")
# What WeChat puts in the place of a sticker or a file.
_STAND_INS = {"【收到不支持的消息类型，暂无法显示】", "[收到不支持的消息类型，暂无法显示]"}


def incoming(fields: Fields) -> Incoming | None:
    """None for an event that asks nothing of Meno."""
    user, kind = fields.get("FromUserName", ""), fields.get("MsgType")
    # An event has no id of its own.
    serial = fields.get("CreateTime" if kind == "event" else "MsgId")
    if not (_OPEN_ID.fullmatch(user) and fields.get("ToUserName") and kind and serial):
        raise HTTPException(400, "The message lacks its sender, receiver, kind or id.")
    text = _command_of_event(fields) if kind == "event" else _words(fields)
    if text is None:
        return None
    identity = json.dumps([user, serial, fields.get("Event"), fields.get("EventKey")])
    return Incoming(
        # The id outlasts /forget, so it must not name her.
        id=hashlib.sha256(identity.encode()).hexdigest()[:32],
        address=Address(channel=CHANNEL, chat=user),
        user=user,
        text=text,
        attachments=(_photo(fields),) if kind == "image" else (),
        language_hint="zh",
    )


def quota_after(fields: Fields) -> Quota:
    return _AFTER_EVENT if fields["MsgType"] == "event" else _AFTER_MESSAGE


def _words(fields: Fields) -> str:
    """Empty for a kind that has none, and she is then told what Meno can read."""
    text = fields.get("Recognition" if fields["MsgType"] == "voice" else "Content", "")
    return "" if text in _STAND_INS else text


def _command_of_event(fields: Fields) -> str | None:
    match fields.get("Event"), fields.get("EventKey", ""):
        case "subscribe", _:
            return "/start"
        case "CLICK", key if key.startswith("/"):
            return key
    return None


def _photo(fields: Fields) -> Attachment:
    reference = json.dumps([fields.get("MediaId", ""), fields.get("PicUrl", "")])
    return Attachment(name="photo.jpg", reference=reference)

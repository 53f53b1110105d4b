"""The XML around a message: proving that it is WeChat's, opening it, and wrapping the reply."""

import logging
import re
import secrets
import time
from collections.abc import Mapping
from xml.etree.ElementTree import ParseError

from defusedxml.ElementTree import fromstring
from fastapi import HTTPException

from bot.channels.wechat.crypto import SafeMode, is_signed, signature

log = logging.getLogger(__name__)

FRESH_SECONDS = 300

# WeChat passes on whatever a pupil types, though XML has no place for these.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

Fields = Mapping[str, str]


class Envelope:
    def __init__(self, token: str, safe_mode: SafeMode | None) -> None:
        self._token = token
        self.safe_mode = safe_mode

    def verify(self, query: Fields, name: str = "signature", *covered: str) -> None:
        parts = (self._token, query.get("timestamp", ""), query.get("nonce", ""), *covered)
        if not is_signed(query.get(name, ""), *parts):
            raise HTTPException(403, "The signature is wrong.")

    def verify_address(self, query: Fields) -> None:
        """All that can be checked before the body is read."""
        if not self.safe_mode:
            self.verify(query)
        elif "msg_signature" not in query:
            raise HTTPException(403, "This account is in safe mode: the message must be encrypted.")
        sent = query.get("timestamp", "")
        if not re.fullmatch("[0-9]{1,12}", sent) or abs(time.time() - int(sent)) > FRESH_SECONDS:
            raise HTTPException(403, "The timestamp is more than five minutes from this clock.")

    def open(self, query: Fields, body: bytes) -> Fields:
        fields = _fields_of(body)
        if not self.safe_mode:
            if "Encrypt" in fields and "MsgType" not in fields:
                log.error("WeChat sent an encrypted message. Set MENO_WECHAT_AES_KEY.")
            return fields
        encrypted = fields.get("Encrypt", "")
        self.verify(query, "msg_signature", encrypted)
        try:
            return _fields_of(self.safe_mode.decrypt(encrypted))
        except ValueError:
            log.error("Cannot decrypt a message. Check MENO_WECHAT_AES_KEY and MENO_WECHAT_APP_ID.")
            raise HTTPException(403, "The message cannot be decrypted.") from None

    def reply_to(self, received: Fields, text: str) -> str:
        now = int(time.time())
        reply = _xml(
            ToUserName=received["FromUserName"],
            FromUserName=received["ToUserName"],
            CreateTime=now,
            MsgType="text",
            Content=text,
        )
        if not self.safe_mode:
            return reply
        encrypted, nonce = self.safe_mode.encrypt(reply.encode()), str(secrets.randbelow(10**10))
        signed = signature(self._token, str(now), nonce, encrypted)
        return _xml(Encrypt=encrypted, MsgSignature=signed, TimeStamp=now, Nonce=nonce)


def _fields_of(xml: bytes) -> Fields:
    try:
        root = fromstring(_NOT_XML.sub("", xml.decode()), forbid_dtd=True)
    except (ParseError, ValueError):
        raise HTTPException(400, "The body is not WeChat's XML.") from None
    # The first of each name counts: the sender comes before any words that she typed.
    return {child.tag: child.text or "" for child in reversed(root)}


def _xml(**fields: str | int) -> str:
    elements = (f"<{name}>{_content(value)}</{name}>" for name, value in fields.items())
    return f"<xml>{''.join(elements)}</xml>"


def _content(value: str | int) -> str:
    if isinstance(value, int):
        return str(value)
    text = _NOT_XML.sub("", value).replace("]]>", "]]]]><![CDATA[>")
    return f"<![CDATA[{text}]]>"

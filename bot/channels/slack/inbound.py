"""From Slack's events, slash commands, button presses and dialogs to neutral messages."""

import hashlib
import json
import re
import secrets
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, Json

from agents.outcome import Button
from bot.channels.slack import dialogs, typed
from bot.messages import Address, Attachment, Incoming

CHANNEL = "slack"

Id = Annotated[str, Field(pattern=r"^[\w.-]{1,64}$")]

# The other subtypes are deletions, notices and the posts of bots.
_SAID = {None, "file_share", "thread_broadcast", "me_message"}
_SLACKBOT = "USLACKBOT"

# Tells a redelivery from a second command or press. One that lacks it is taken to be new.
Serial = Annotated[str, Field(default_factory=secrets.token_hex)]


class SharedFile(BaseModel):
    name: str | None = None
    size: int = 0
    url_private: str = ""
    url_private_download: str = ""


class Profile(BaseModel):
    real_name: str = ""


class Forwarded(BaseModel):
    author_id: str = ""
    text: str = ""


class Said(BaseModel):
    """A `message` or `app_mention` event that a person wrote."""

    type: str
    channel: Id
    channel_type: str | None = None
    user: Id
    user_profile: Profile = Profile()
    ts: Id
    thread_ts: Id | None = None
    parent_user_id: str = ""
    text: str = ""
    files: list[SharedFile] = []
    attachments: list[Forwarded] = []
    # When it was edited, if this event is the edit.
    edited_at: str = ""

    @classmethod
    def found_in(cls, event: dict[str, Any]) -> Self | None:
        if event["type"] not in ("message", "app_mention"):
            return None
        if event.get("subtype") == "message_changed" and "edited" in event.get("message", {}):
            changed = event["message"]
            place = {key: event.get(key) for key in ("type", "channel", "channel_type")}
            event = {**changed, **place, "files": [], "edited_at": changed["edited"]["ts"]}
        by_person = event.get("user") not in (None, _SLACKBOT) and not event.get("bot_id")
        return cls.model_validate(event) if by_person and event.get("subtype") in _SAID else None

    @property
    def is_private(self) -> bool:
        return self.channel_type == "im" or self.channel.startswith("D")

    def mentions(self, meno: str | None) -> bool:
        return self.type == "app_mention" or bool(meno and _mention(meno).search(self.text))

    def incoming(self, meno: str | None) -> Incoming:
        text = typed.as_typed(self.text)
        if self.mentions(meno):
            words = typed.as_typed(_mention(meno).sub("", self.text, count=1))
            text = typed.after_mention(words) or ("" if self.files else "/help")
        return Incoming(
            # A mention arrives as two events, which share these.
            id=f"{self.channel}:{self.ts}:{self.edited_at}",
            address=_address(self.user, self.channel, self.thread_ts, self.ts, self.is_private),
            user=self.user,
            text=text,
            attachments=tuple(
                Attachment(name=file.name or "file", reference=file.model_dump_json())
                for file in self.files
            ),
            quoted=next(
                (
                    typed.as_written(each.text)
                    for each in self.attachments
                    if each.author_id == meno
                ),
                "",
            ),
            private=self.is_private,
            display_name=self.user_profile.real_name,
            edited=bool(self.edited_at),
        )


class Slash(BaseModel):
    command: str
    text: str = ""
    user_id: Id
    user_name: str = ""
    channel_id: str = ""
    trigger_id: Serial

    def incoming(self) -> Incoming:
        """Nobody else sees a slash command, so it belongs to her private conversation."""
        text = typed.as_typed(self.text)
        is_own = self.command in ("/essay", "/socratic")
        return Incoming(
            id=_digest(self.trigger_id, self.user_id, self.command, self.text),
            address=Address(channel=CHANNEL, chat=self.user_id),
            user=self.user_id,
            text=f"{self.command} {text}".strip() if is_own else typed.after_slash(text),
            display_name=self.user_name,
        )


class _Known(BaseModel):
    id: Id
    name: str = ""


class _Action(BaseModel):
    action_id: str = ""
    value: str
    action_ts: Serial


class _Shown(BaseModel):
    text: str = ""
    ts: Id | None = None
    thread_ts: Id | None = None


class OnMessage(BaseModel):
    """Something that she did to a message: its buttons and its menu can open a dialog."""

    user: _Known
    trigger_id: Serial
    # None for a button that is in no chat.
    channel: _Known | None = None
    message: _Shown = _Shown()

    @property
    def is_private(self) -> bool:
        return self.channel is None or self.channel.id.startswith("D")

    @property
    def address(self) -> Address:
        chat = self.channel.id if self.channel else self.user.id
        return _address(
            self.user.id, chat, self.message.thread_ts, self.message.ts, self.is_private
        )

    def saying(self, text: str, serial: str, quoted: str) -> Incoming:
        return Incoming(
            id=_digest(serial, self.user.id, text),
            address=self.address,
            user=self.user.id,
            text=text,
            quoted=quoted,
            private=self.is_private,
            display_name=self.user.name,
        )


class Press(OnMessage):
    actions: list[_Action] = Field(min_length=1)

    @property
    def button(self) -> Button:
        action = self.actions[0]
        is_form = action.action_id.startswith(dialogs.CALLBACK)
        return dialogs.unpacked(action.value) if is_form else Button("", action.value)


class Shortcut(OnMessage):
    callback_id: str


class _State(BaseModel):
    values: dict[str, dict[str, dict[str, Any]]]


class _View(BaseModel):
    id: Id
    private_metadata: Json[dialogs.Asked]
    state: _State


class Submission(BaseModel):
    user: _Known
    view: _View

    def incoming(self) -> Incoming:
        asked, user = self.view.private_metadata, self.user.id
        return Incoming(
            id=_digest(self.view.id, user),
            address=_address(user, asked.address.chat, asked.address.thread, None, asked.private),
            user=user,
            text=asked.as_typed(self.view.state.values),
            quoted=asked.quoted,
            private=asked.private,
        )


def _address(user: str, chat: str, thread: str | None, ts: str | None, private: bool) -> Address:
    """In a channel the answer opens a thread, which then holds the conversation."""
    if private:
        return Address(channel=CHANNEL, chat=user, thread=thread)
    return Address(channel=CHANNEL, chat=chat, thread=thread or ts)


def _mention(user: str | None) -> re.Pattern[str]:
    """Until Slack has said who Meno is, the first person that a mention names is taken for it."""
    who = re.escape(user) if user else r"\w+"
    return re.compile(rf"<@{who}(?:\|[^<>]*)?>[,:，：]? ?")


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]

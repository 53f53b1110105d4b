"""Slack at the wire: the Web API with its limits, files, and events over HTTP or Socket Mode."""

import asyncio
import hashlib
import hmac
import html
import itertools
import json
import math
import re
import secrets
import time
from collections import defaultdict
from urllib.parse import urlencode

import aiohttp
from aiohttp import web

from tests.fakes.loopback import Loopback

BOT_TOKEN, APP_TOKEN, SIGNING_SECRET = "xoxb-bot-token", "xapp-app-token", "slack-signing-secret"
MENO = "UMENO"
SCOPES = """app_mentions:read channels:history chat:write commands files:read files:write
    groups:history im:history im:write mpim:history""".split()
ACK_SECONDS = 3

_serial = itertools.count(1)
_FORMATTED = re.compile(
    r"```\n?(.*?)\n?```"
    r"|(?<![\w\xad])`([^`\n]+)`(?![\w\xad])"
    r"|(?<![^\W_]|\xad)([*_~])(?=[^\s\xad])([^\n]*?[^\s\xad])\3(?![^\W_])",
    re.DOTALL,
)


def user_id(user):
    return f"U{user.encode().hex().upper()}"


def dm_of(user):
    return f"D{user_id(user)[1:]}"


def new_ts():
    return f"1700000000.{next(_serial):06d}"


def signed_headers(body, timestamp=None, secret=SIGNING_SECRET):
    stamp = str(timestamp or int(time.time()))
    digest = hmac.new(secret.encode(), f"v0:{stamp}:".encode() + body, hashlib.sha256).hexdigest()
    kind = "json" if body.startswith((b"{", b"[")) else "x-www-form-urlencoded"
    return {
        "Content-Type": f"application/{kind}",
        "X-Slack-Request-Timestamp": stamp,
        "X-Slack-Signature": f"v0={digest}",
    }


def message_event(user, text, channel=None, **fields):
    place = {"channel": channel or dm_of(user), "channel_type": "channel" if channel else "im"}
    return {
        "type": "message",
        "user": user_id(user),
        "text": text,
        "ts": new_ts(),
        **place,
        **fields,
    }


def callback(event):
    return {"type": "event_callback", "team_id": "T1", "event_id": new_ts(), "event": event}


def as_seen(mrkdwn):
    """A message as a client shows it, with the formatting taken off."""
    text = _FORMATTED.sub(lambda found: found[1] or found[2] or found[4] or "", mrkdwn)
    text = re.sub("[\xad\u200b]", "", re.sub("^(?:>|&gt;) ?", "", text, flags=re.MULTILINE))
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


class FakeSlack(Loopback):
    """Events over HTTP."""

    carries_files = True

    def __init__(self, meno_url, speed=1):
        super().__init__(meno_url, speed)
        self.scopes = list(SCOPES)
        # By channel: the messages as Meno last wrote them, and the files that it shared.
        self.messages = defaultdict(list)
        self.uploads = defaultdict(list)
        # The text of each acknowledgement that had one.
        self.ephemeral = []
        self.drafts = []
        # By user: the dialog that she has open.
        self.dialogs = {}
        # By method: the errors that its next calls get.
        self.errors_to_come = defaultdict(list)
        self.missing_methods = set()
        self._files = {}
        self._said = defaultdict(list)
        self._triggers = {}
        self._post_credit = {}

    @property
    def env(self):
        return {
            "MENO_SLACK_BOT_TOKEN": BOT_TOKEN,
            "MENO_SLACK_SIGNING_SECRET": SIGNING_SECRET,
            "MENO_SLACK_API_URL": f"{self.url}/api/",
        }

    async def send(self, user, text, file=None, **fields):
        escaped = html.escape(text, quote=False)
        if file:
            fields |= {"subtype": "file_share", "files": [self.share(*file)]}
        elif text.startswith("/") and not fields:
            return await self.slash(user, "/meno", escaped[1:])
        if text.startswith("/"):
            escaped = f"<@{MENO}> {escaped[1:]}"
        return await self.event(message_event(user, escaped, **fields))

    async def mention(self, user, text, channel="C1", **fields):
        """In a channel, where it fires two events. Returns the message's `ts`."""
        event = message_event(user, f"<@{MENO}> {text}", channel, **fields)
        await self.event(event)
        await self.event({k: v for k, v in event.items() if k != "channel_type"}, "app_mention")
        return event["ts"]

    async def event(self, event, kind=None):
        if not kind and "ts" in event:
            self._said[event.get("channel")].append(event)
        payload = callback(event | ({"type": kind} if kind else {}))
        return await self._start_delivery(event.get("user"), "events_api", payload)

    async def slash(self, user, command, text="", channel=None):
        payload = {"command": command, "text": text, "user_id": user_id(user), "user_name": user}
        payload |= {"team_id": "T1", "channel_id": channel or dm_of(user), "trigger_id": new_ts()}
        return await self._start_delivery(user_id(user), "slash_commands", payload)

    async def press(self, user, message, which=0):
        """A button, by its place or its label."""
        buttons = message["blocks"][-1]["elements"]
        labels = [each["text"]["text"] for each in buttons]
        button = buttons[labels.index(which) if isinstance(which, str) else which]
        actions = [{**button, "block_id": "b", "action_ts": new_ts()}]
        return await self._act(user, message, type="block_actions", actions=actions)

    async def use_shortcut(self, user, message, name):
        return await self._act(user, message, type="message_action", callback_id=name)

    async def submit(self, user, *words):
        """Fills in her open dialog from the top. None leaves a field as it was offered."""
        await self.settled()
        view = self.dialogs.pop(user_id(user))
        values = {
            block["block_id"]: {block["element"]["action_id"]: _filled(block, typed)}
            for block, typed in zip(view["blocks"], words, strict=True)
        }
        submitted = {**view, "id": f"V{new_ts()}", "state": {"values": values}}
        payload = {"type": "view_submission", "user": {"id": user_id(user)}, "view": submitted}
        return await self._start_delivery(
            user_id(user), "interactive", payload | {"team": {"id": "T1"}}
        )

    async def _act(self, user, message, **fields):
        self._triggers[trigger := new_ts()] = user_id(user)
        payload = {
            "user": {"id": user_id(user), "name": user},
            "team": {"id": "T1"},
            "trigger_id": trigger,
            "channel": {"id": message["channel"]},
            "message": {
                key: message[key] for key in ("ts", "thread_ts", "text") if message.get(key)
            },
        }
        return await self._start_delivery(user_id(user), "interactive", payload | fields)

    async def redeliver(self, sent):
        await self._start_delivery(*sent)

    async def received(self, user):
        return self.texts_in(dm_of(user))

    async def files_received(self, user):
        return list(self.uploads[dm_of(user)])

    def texts_in(self, channel, thread=None):
        posted = [each for each in self.messages[channel] if each.get("thread_ts") == thread]
        return [as_seen(each["text"]) for each in posted if not each["text"].endswith(" …")]

    def share(self, name, data):
        self._files[key := secrets.token_hex(6)] = data
        url = f"{self.url}/files/{key}"
        return {"id": key, "name": name, "size": len(data), "url_private_download": url}

    async def _start_delivery(self, user, kind, payload):
        await self.in_turn(user, lambda arrived: self._deliver(kind, payload))
        return user, kind, payload

    async def _deliver(self, kind, payload):
        """Slack gives up after three retries in five minutes; a test is over sooner."""
        while True:
            started = time.monotonic()
            try:
                async with asyncio.timeout(ACK_SECONDS):
                    text = await self._hand_over(kind, payload)
            except TimeoutError:
                self.unanswered += 1
            except aiohttp.ClientError:
                await asyncio.sleep(0.2)
            else:
                self.ack_seconds.append(time.monotonic() - started)
                self.ephemeral += [text] if text else []
                return

    async def _hand_over(self, kind, payload):
        form = {"payload": json.dumps(payload)} if kind == "interactive" else payload
        body = (json.dumps(payload) if kind == "events_api" else urlencode(form)).encode()
        url, headers = f"{self.meno_url}/slack/events", signed_headers(body)
        async with self.http.post(url, data=body, headers=headers, raise_for_status=True) as answer:
            return await answer.text()

    async def handle(self, request):
        kind, _, name = request.path[1:].partition("/")
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        self.calls.append(name if kind == "api" else kind)
        if kind == "upload":
            self._files[name] = await request.read()
            return web.Response(text="OK")
        if kind == "files":
            if token == BOT_TOKEN and "files:read" in self.scopes:
                return web.Response(body=self._files[name])
            return web.Response(text="<html>Sign in to Slack</html>", content_type="text/html")
        if token != (APP_TOKEN if name == "apps.connections.open" else BOT_TOKEN):
            return _error("invalid_auth")
        method = getattr(self, "_" + name.replace(".", "_"), None)
        if method is None or name in self.missing_methods:
            return _error("unknown_method")
        if self.errors_to_come[name]:
            return _error(self.errors_to_come[name].pop(0))
        if name.startswith("chat.") and (wait := self.flood_wait()):
            return _error("ratelimited", 429, {"Retry-After": str(math.ceil(wait))})
        is_json = request.content_type == "application/json"
        result = method({**request.query, **await (request.json() if is_json else request.post())})
        if isinstance(result, str):
            self.refused.append(f"{name}: {result}")
            return _error(result, 429 if result == "ratelimited" else 200)
        return web.json_response(
            {"ok": True, **result}, headers={"x-oauth-scopes": ",".join(self.scopes)}
        )

    def _auth_test(self, call):
        return {"user_id": MENO, "bot_id": "BMENO", "user": "meno", "team": "Hill School"}

    def _conversations_open(self, call):
        return {"channel": {"id": f"D{call['users'][1:]}"}}

    def _conversations_replies(self, call):
        chat, ts = call["channel"], call["ts"]
        everything = [*self._said[chat], *({**each, "user": MENO} for each in self.messages[chat])]
        thread = [each for each in everything if ts in (each["ts"], each.get("thread_ts"))]
        return {"messages": sorted(thread, key=lambda each: each["ts"])}

    def _views_open(self, call):
        if not (user := self._triggers.pop(call["trigger_id"], None)):
            return "invalid_trigger_id"
        view = call["view"]
        titles = (view[name]["text"] for name in ("title", "submit", "close"))
        if max(map(len, titles)) > 24 or len(view["private_metadata"]) > 3000:
            return "invalid_arguments"
        self.dialogs[user] = view
        return {}

    def _chat_postMessage(self, call):
        channel = re.sub("^U", "D", call["channel"])
        if problem := _fault_in(call, 40_000) or self._too_fast(channel):
            return problem
        self.messages[channel].append(posted := {**call, "channel": channel, "ts": new_ts()})
        self.drafts.append(call["text"])
        return {"channel": channel, "ts": posted["ts"]}

    def _chat_update(self, call):
        if problem := _fault_in(call, 4000):
            return problem
        self.drafts.append(call["text"])
        for posted in self.messages[call["channel"]]:
            if posted["ts"] == call["ts"]:
                posted.update(call)
                return {}
        return "message_not_found"

    def _files_getUploadURLExternal(self, call):
        key = secrets.token_hex(6)
        return {"file_id": key, "upload_url": f"{self.url}/upload/{key}"}

    def _files_completeUploadExternal(self, call):
        if call["channel_id"].startswith("U"):
            return "invalid_channel"
        files = json.loads(call["files"])
        self.uploads[call["channel_id"]] += [(f["title"], self._files[f["id"]]) for f in files]
        return {"files": files}

    def _too_fast(self, channel):
        """One message a second, with short bursts let through."""
        now = time.monotonic() * self.speed
        clear_at = max(self._post_credit.get(channel, 0), now)
        if clear_at - now > 3:
            return "ratelimited"
        self._post_credit[channel] = clear_at + 1
        return None


class SocketSlack(FakeSlack):
    def __init__(self, meno_url, speed=1):
        super().__init__(meno_url, speed)
        self._socket = None
        self.sockets_opened = 0
        self._acks = {}

    @property
    def env(self):
        http = {name: value for name, value in super().env.items() if "SIGNING" not in name}
        return {**http, "MENO_SLACK_APP_TOKEN": APP_TOKEN}

    async def ask_to_reconnect(self):
        await self.inside(self._socket.send_json({"type": "disconnect", "reason": "warning"}))

    def _apps_connections_open(self, call):
        return {"url": f"{self.url}/socket".replace("http", "ws", 1)}

    async def _hand_over(self, kind, payload):
        if self._socket is None or self._socket.closed:
            raise aiohttp.ClientConnectionError
        envelope = secrets.token_hex(8)
        ack = self._acks[envelope] = asyncio.get_running_loop().create_future()
        await self._socket.send_json({"type": kind, "envelope_id": envelope, "payload": payload})
        return (await ack).get("payload", {}).get("text")

    async def handle(self, request):
        if request.path != "/socket":
            return await super().handle(request)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello"})
        self._socket = socket
        self.sockets_opened += 1
        async for frame in socket:
            answer = frame.json()
            if not (ack := self._acks.pop(answer["envelope_id"])).done():
                ack.set_result(answer)
        return socket


def _filled(block, typed):
    element = block["element"]
    if element["type"] == "static_select":
        options = {each["text"]["text"]: each for each in element["options"]}
        field = {"selected_option": options[typed] if typed else element.get("initial_option")}
    else:
        field = {"value": typed or element.get("initial_value")}
    assert block["optional"] or any(field.values()), "Slack would not let her send this"
    return {"type": element["type"], **field}


def _fault_in(call, max_bytes):
    blocks = call.get("blocks") or []
    sections = [block["text"] for block in blocks if block["type"] == "section"]
    buttons = [each for block in blocks for each in block.get("elements", [])]
    texts = [call.get("text", ""), *(section["text"] for section in sections)]
    if not texts[0].strip():
        return "no_text"
    if len(texts[0].encode()) > max_bytes:
        return "msg_too_long"
    if any(len(text) > 3000 for text in texts[1:]) or len(buttons) > 25:
        return "invalid_blocks"
    if any(len(button["text"]["text"]) > 75 or len(button["value"]) > 2000 for button in buttons):
        return "invalid_blocks"
    # Slack would take these, and ping someone or make a link that hides its address.
    links_names = call.get("link_names") or not all(each.get("verbatim") for each in sections)
    if any("<" in text or (links_names and "@" in text) for text in texts):
        return "unescaped_text"
    return None


def _error(code, status=200, headers=None):
    return web.json_response({"ok": False, "error": code}, status=status, headers=headers)

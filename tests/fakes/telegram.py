"""Telegram's Bot API on loopback, with its real limits, and the people who write to the bot."""

import asyncio
import json
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

import aiohttp
from aiohttp import web

TOKEN = "4242:AAH-the_token_that_no_log_may_show"
BOT = {"id": 4242, "is_bot": True, "first_name": "Meno", "username": "meno_bot"}
_JSON_FIELDS = {"entities", "reply_markup", "link_preview_options", "commands", "scope"}
_JSON_FIELDS |= {"options", "correct_option_ids"}


@dataclass
class Refusal(Exception):
    status: int
    description: str
    parameters: dict | None = None


def flood(seconds):
    return Refusal(429, f"Too Many Requests: retry after {seconds}", {"retry_after": seconds})


# Failures that follow a call's effect: the answer comes too late, or the connection is cut.
LATE, CUT = "late", "cut"


@dataclass
class Sent:
    """A message of the bot's, as it stands after any edits."""

    id: int
    chat: int
    topic: int | None
    text: str = ""
    entities: list = field(default_factory=list)
    buttons: list = field(default_factory=list)
    file: tuple | None = None
    # A poll's question is its `text`.
    options: list = field(default_factory=list)
    key: int | None = None

    def styled(self, kind):
        units = self.text.encode("utf-16-le")
        spans = [(e["offset"], e["length"]) for e in self.entities if e["type"] == kind]
        return [units[2 * at : 2 * (at + length)].decode("utf-16-le") for at, length in spans]


class BotApi:
    """The server. `speed` makes its rate limits run that many times as fast."""

    def __init__(self, speed=1):
        self.speed = speed
        self.port = 0
        self.chats = defaultdict(list)
        self.calls = defaultdict(list)
        self.refused = []
        self.floods = 0
        # By method, what its next calls meet; None lets one through.
        self.failures = defaultdict(list)
        self.missing_methods = set()
        self.files = {}
        self.menus = {}
        self.webhook = {}
        self.unconfirmed = deque()
        self.message_ids = count(1)
        self._sent_at = defaultdict(lambda: deque(maxlen=30))
        self._news = asyncio.Event()
        self._poller = None

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.come_back()
        asyncio.run_coroutine_threadsafe(self._push_to_webhook(), self._loop)
        return self

    def __exit__(self, *error):
        self.go_down()
        self._run(self._cancel_tasks())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def come_back(self):
        self._run(self._listen())

    def go_down(self):
        self._run(self._close())

    def deliver(self, update):
        self.unconfirmed.append(update)
        self._loop.call_soon_threadsafe(self._announce)
        return update

    def _run(self, work):
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _listen(self):
        app = web.Application(client_max_size=50 * 2**20)
        app.router.add_post("/bot{token}/{method}", self._handle)
        app.router.add_get("/file/bot{token}/files/{file}", self._download)
        self._runner = web.AppRunner(app, handler_cancellation=True, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=2048).start()
        self.port = self._runner.addresses[0][1]

    async def _close(self):
        if self._runner.server:
            for connection in self._runner.server.connections:
                if connection.transport:
                    connection.transport.abort()
            await self._runner.cleanup()

    async def _cancel_tasks(self):
        tasks = asyncio.all_tasks() - {asyncio.current_task()}
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _handle(self, http):
        method = http.match_info["method"]
        form = await http.post()
        call = {name: json.loads(v) if name in _JSON_FIELDS else v for name, v in form.items()}
        self.calls[method].append(call | {"at": time.monotonic()})
        failure = self.failures[method].pop(0) if self.failures[method] else None
        try:
            if http.match_info["token"] != TOKEN:
                raise Refusal(401, "Unauthorized")
            if method in self.missing_methods or not hasattr(self, method):
                raise Refusal(404, "Not Found")
            if isinstance(failure, Refusal):
                raise failure
            result = await getattr(self, method)(call)
        except Refusal as refusal:
            body = {"ok": False, "error_code": refusal.status, "description": refusal.description}
            extra = {"parameters": refusal.parameters} if refusal.parameters else {}
            return web.json_response(body | extra, status=refusal.status)
        if failure == LATE:
            await asyncio.sleep(60)
        if failure == CUT:
            http.transport.abort()
        return web.json_response({"ok": True, "result": result})

    async def _download(self, http):
        if http.match_info["token"] != TOKEN:
            raise web.HTTPNotFound
        return web.Response(body=self.files[http.match_info["file"]])

    async def _push_to_webhook(self):
        async with aiohttp.ClientSession() as session:
            while True:
                await self._news.wait()
                while self.webhook and self.unconfirmed:
                    headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook["secret_token"]}
                    with suppress(aiohttp.ClientError):
                        post = session.post(
                            self.webhook["url"], json=self.unconfirmed[0], headers=headers
                        )
                        async with post as response:
                            if response.ok:
                                self.unconfirmed.popleft()
                                continue
                    await asyncio.sleep(0.1)

    def _announce(self):
        self._news.set()
        self._news.clear()

    async def getMe(self, call):
        return BOT

    async def getUpdates(self, call):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        offset = int(call.get("offset", 0))
        self._poller = me = object()
        self._announce()
        # An update that is delivered again lies behind the offset, and is not confirmed unseen.
        while self.unconfirmed and self.unconfirmed[0].get("seen") is True:
            if self.unconfirmed[0]["update_id"] >= offset:
                break
            self.unconfirmed.popleft()
        with suppress(TimeoutError):
            async with asyncio.timeout(int(call.get("timeout", 0))):
                while not self.unconfirmed and self._poller is me:
                    await self._news.wait()
        if self._poller is not me:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        batch = list(self.unconfirmed)[:100]
        for update in batch:
            update["seen"] = True
        return [{key: each[key] for key in each if key != "seen"} for each in batch]

    async def setWebhook(self, call):
        self.webhook = call
        self._announce()
        return True

    async def deleteWebhook(self, call):
        self.webhook = {}
        if call.get("drop_pending_updates") == "true":
            self.unconfirmed.clear()
        return True

    async def getWebhookInfo(self, call):
        errors = {key: self.webhook[key] for key in self.webhook if key.startswith("last_error")}
        known = {"url": self.webhook.get("url", ""), "has_custom_certificate": False}
        return known | errors | {"pending_update_count": len(self.unconfirmed)}

    async def setMyCommands(self, call):
        for entry in call["commands"]:
            name = entry["command"]
            self._require(name.isascii() and name.islower() and len(name) <= 32, "command invalid")
            self._require(0 < len(entry["description"]) <= 256, "description invalid")
        scope = call.get("scope", {"type": "default"})
        key = str(scope.get("chat_id", scope["type"])), call.get("language_code", "")
        self.menus[key] = {entry["command"]: entry["description"] for entry in call["commands"]}
        return True

    async def sendMessage(self, call):
        content = self._content(call)
        return self._record(call, **content)

    async def sendDocument(self, call):
        document = call["document"]
        return self._record(call, file=(document.filename, document.file.read()))

    async def sendPoll(self, call):
        question, options = call["question"], [each["text"] for each in call["options"]]
        self._require(0 < len(question) <= 300, "poll question length must not exceed 300")
        self._require(2 <= len(options) <= 12, "poll must have at least 2 options")
        self._require(all(0 < len(each) <= 100 for each in options), "poll options length")
        self._require(call["type"] == "quiz" and call["is_anonymous"] == "false", "nobody's vote")
        (key,) = call["correct_option_ids"]
        self._require(0 <= key < len(options), "wrong correct option ID specified")
        return self._record(call, text=question, options=options, key=key)

    async def editMessageText(self, call):
        chat, content = int(call["chat_id"]), self._content(call)
        sent = next((m for m in self.chats[chat] if m.id == int(call["message_id"])), None)
        if sent is None:
            raise Refusal(400, "Bad Request: message to edit not found")
        if content.items() <= vars(sent).items():
            raise Refusal(400, "Bad Request: message is not modified")
        self._limit_rate(chat)
        vars(sent).update(content)
        return message_json(sent)

    async def sendMessageDraft(self, call):
        self._require(int(call["chat_id"]) > 0 and int(call["draft_id"]), "TEXTDRAFT_PEER_INVALID")
        self._content(call)
        return True

    async def sendChatAction(self, call):
        return True

    async def answerCallbackQuery(self, call):
        return True

    async def getFile(self, call):
        name = call["file_id"]
        if name not in self.files:
            raise Refusal(400, "Bad Request: invalid file_id")
        if len(self.files[name]) > 20 * 2**20:
            raise Refusal(400, "Bad Request: file is too big")
        return {"file_id": name, "file_unique_id": name, "file_path": f"files/{name}"}

    def _content(self, call):
        text, entities = call.get("text", ""), call.get("entities", [])
        units = text.encode("utf-16-le")
        rows = call.get("reply_markup", {}).get("inline_keyboard", [])
        buttons = [(key["text"], key["callback_data"]) for row in rows for key in row]
        self._require(text.strip(), "message text is empty")
        self._require(len(units) <= 2 * 4096, "message is too long")
        self._require("parse_mode" not in call, "this fake reads no markup")
        self._require(len(entities) <= 100, "ENTITIES_TOO_LONG")
        for entity in entities:
            start, end = 2 * entity["offset"], 2 * (entity["offset"] + entity["length"])
            whole = "\ufffd" not in units[start:end].decode("utf-16-le", "replace")
            self._require(whole and start < end <= len(units), "entity out of bounds")
        self._require(all(0 < len(data.encode()) <= 64 for _, data in buttons), "BUTTON_DATA")
        return {"text": text, "entities": entities, "buttons": buttons}

    def _record(self, call, **content):
        if not call["chat_id"].lstrip("-").isdecimal():
            raise Refusal(400, "Bad Request: chat not found")
        chat, topic = int(call["chat_id"]), call.get("message_thread_id")
        self._limit_rate(chat)
        sent = Sent(next(self.message_ids), chat, topic and int(topic), **content)
        self.chats[chat].append(sent)
        return message_json(sent)

    def _limit_rate(self, chat):
        now = time.monotonic()
        limits = [(chat, 1, 1), (None, 30, 1), *([(chat, 20, 60)] if chat < 0 else [])]
        for key, most, seconds in limits:
            times = self._sent_at[key]
            if len(times) >= most and now - times[-most] < seconds / self.speed:
                self.floods += 1
                raise flood(1)
        for key in (chat, None):
            self._sent_at[key].append(now)

    def _require(self, condition, description):
        if not condition:
            self.refused.append(description)
            raise Refusal(400, f"Bad Request: {description}")


def chat_json(chat):
    kind = {"type": "private"} if chat > 0 else {"type": "supergroup", "title": "7B"}
    return {"id": chat, **kind}


def topic_json(topic):
    return {"message_thread_id": topic, "is_topic_message": True} if topic else {}


def message_json(sent):
    where = {"chat": chat_json(sent.chat), **topic_json(sent.topic)}
    content = {"poll": poll_json(sent)} if sent.options else {"text": sent.text}
    return {"message_id": sent.id, "date": 1, "from": BOT, **content, **where}


def poll_json(sent):
    options = [{"text": each, "voter_count": 0, "persistent_id": each} for each in sent.options]
    flags = ("is_closed", "is_anonymous", "allows_multiple_answers", "allows_revoting")
    return {
        "id": f"poll{sent.id}",
        "question": sent.text,
        "options": options,
        "total_voter_count": 0,
        "type": "quiz",
        **dict.fromkeys((*flags, "members_only"), False),
    }


class TelegramByPolling(BotApi):
    """The people on Telegram: a `tests.bot.channels.driver.Driver`."""

    carries_files = True

    def __init__(self, meno_url="", speed=1):
        super().__init__(speed)
        self.meno_url = meno_url
        self.update_ids = count(1000)
        self.ids = defaultdict(count(101).__next__)

    @property
    def env(self):
        url = f"http://127.0.0.1:{self.port}"
        return {"MENO_TELEGRAM_TOKEN": TOKEN, "MENO_TELEGRAM_API_URL": url}

    async def send(self, user, text, file=None):
        if file:
            return self.writes(user, caption=text or None, document=self.upload(*file))
        return self.writes(user, text)

    async def redeliver(self, sent):
        self.deliver(sent | {"seen": False})

    async def received(self, user):
        return [sent.text for sent in self.chats[self.ids[user]] if not sent.file]

    async def files_received(self, user):
        return [sent.file for sent in self.chats[self.ids[user]] if sent.file]

    def throttle(self, seconds):
        self.failures["sendMessage"].append(flood(seconds))

    def user_json(self, user, language="en"):
        account = {"id": self.ids[user], "is_bot": False}
        return account | {"first_name": user.title(), "language_code": language}

    def upload(self, name, content):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = content
        ids = {"file_id": file_id, "file_unique_id": file_id}
        return ids | {"file_name": name, "file_size": len(content)}

    def writes(self, user, text=None, *, chat=None, topic=None, kind="message", **fields):
        message = {
            "message_id": next(self.message_ids),
            "date": int(time.time()),
            "from": self.user_json(user),
            "chat": chat_json(chat or self.ids[user]),
            "text": text,
            **topic_json(topic),
            **fields,
        }
        message = {key: value for key, value in message.items() if value is not None}
        return self.deliver({"update_id": next(self.update_ids), kind: message})

    def presses(self, user, sent, data):
        number = next(self.update_ids)
        query = {"id": str(number), "from": self.user_json(user), "chat_instance": "1"}
        query |= {"message": message_json(sent), "data": data}
        return self.deliver({"update_id": number, "callback_query": query})

    def votes(self, user, sent, option):
        vote = {"poll_id": f"poll{sent.id}", "user": self.user_json(user), "option_ids": [option]}
        vote["option_persistent_ids"] = [sent.options[option]]
        return self.deliver({"update_id": next(self.update_ids), "poll_answer": vote})


class TelegramByWebhook(TelegramByPolling):
    @property
    def env(self):
        return super().env | {"MENO_TELEGRAM_WEBHOOK_URL": f"{self.meno_url}/telegram"}

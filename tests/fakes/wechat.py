"""WeChat at the wire: its retries, quotas and limits, and a pupil who fetches when told to."""

import asyncio
import base64
import hashlib
import itertools
import json
import re
import secrets
import time
from collections import Counter, defaultdict, deque
from contextlib import suppress
from xml.etree import ElementTree

import aiohttp
from aiohttp import web
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.fakes.loopback import Loopback

TOKEN, APP_ID, SECRET = "wechat-token", "wx0123456789abcdef", "wechat-app-secret"
AES_KEY = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFG"
ACCOUNT = "gh_school"
MORE = re.compile(r"\n\n[(（](?:There is more|还有内容).*$")
FAILED = "该公众号暂时无法提供服务，请稍后再试"
TRY_LATER = re.compile(f"I am still working|我还在想|{FAILED}")

_KEY = base64.b64decode(AES_KEY + "=")
_CIPHER = Cipher(algorithms.AES(_KEY), modes.CBC(_KEY[:16]))
_ids = itertools.count(24_000_000_000_000_001)


def sign(*parts):
    return hashlib.sha1("".join(sorted([TOKEN, *parts])).encode()).hexdigest()


def encrypt(message, app_id=APP_ID):
    plain = secrets.token_bytes(16) + len(message).to_bytes(4) + message + app_id.encode()
    pad = 32 - len(plain) % 32
    return base64.b64encode(_CIPHER.encryptor().update(plain + bytes([pad] * pad))).decode()


def decrypt(encrypted):
    plain = _CIPHER.decryptor().update(base64.b64decode(encrypted))
    end = 20 + int.from_bytes(plain[16:20])
    assert plain[end : -plain[-1]] == APP_ID.encode() and len(plain) % 32 == 0
    return plain[20:end]


def xml_of(**fields):
    texts = {name: str(text).replace("]]>", "]]]]><![CDATA[>") for name, text in fields.items()}
    elements = "".join(f"<{name}><![CDATA[{text}]]></{name}>" for name, text in texts.items())
    return f"<xml>{elements}</xml>".encode()


def message(user, text=None, **fields):
    head = {"ToUserName": ACCOUNT, "FromUserName": user, "CreateTime": int(time.time())}
    body = {"MsgType": "text", "Content": text} if text is not None else {}
    return xml_of(**head | body | fields | ({} if "Event" in fields else {"MsgId": next(_ids)}))


def signed_query(*encrypted, timestamp=None):
    stamp = {"timestamp": str(timestamp or int(time.time())), "nonce": str(secrets.randbits(31))}
    query = {**stamp, "signature": sign(*stamp.values())}
    if encrypted:
        query |= {"encrypt_type": "aes", "msg_signature": sign(*stamp.values(), *encrypted)}
    return query


class FakeWeChat(Loopback):
    """A verified account, which may push."""

    carries_files = False
    has_secret, is_safe = True, False

    def __init__(self, meno_url, speed=1):
        super().__init__(meno_url, speed)
        self.may_push = self.has_typing = True
        # The seconds that WeChat waits for a response, and how often it delivers.
        self.window, self.attempts = 5.0, 3
        self.fetches = True
        # Everything shown to each person, notices too.
        self.shown = defaultdict(list)
        self.errors_to_come = deque()
        # Those that come after her next message, but before Meno hears of it.
        self.pushes_that_cross = 0
        self.photos = {}
        self.access_token = "token-0"
        self._quota = Counter()
        self._in_flight = Counter()
        self._fetched_at = {}

    @property
    def env(self):
        return {
            "MENO_WECHAT_TOKEN": TOKEN,
            "MENO_WECHAT_APP_ID": APP_ID,
            "MENO_WECHAT_API_URL": self.url,
            **({"MENO_WECHAT_APP_SECRET": SECRET} if self.has_secret else {}),
            **({"MENO_WECHAT_AES_KEY": AES_KEY} if self.is_safe else {}),
        }

    async def send(self, user, text=None, file=None, **fields):
        if file:
            media_id = secrets.token_hex(8)
            self.photos[media_id] = file[1]
            photo = {"MediaId": media_id, "PicUrl": f"{self.url}/photos/{media_id}"}
            text, fields = None, {"MsgType": "image", **photo, **fields}
        sent = (user, message(user, text, **fields))
        await self.in_turn(user, lambda arrived: self._deliver(*sent, arrived))
        return sent

    async def redeliver(self, sent):
        """Its response stands in for the one that was lost, so only a new text is shown."""
        await self.in_turn(sent[0], lambda arrived: self._deliver(*sent, arrived, again=True))

    async def received(self, user):
        return [MORE.sub("", text) for text in self.shown[user] if not TRY_LATER.match(text)]

    async def files_received(self, user):
        return []

    def wrap(self, xml):
        """The query and the body of a delivery."""
        if not self.is_safe:
            return signed_query(), xml
        encrypted = encrypt(xml)
        return signed_query(encrypted), xml_of(ToUserName=ACCOUNT, Encrypt=encrypted)

    def unwrap(self, user, body):
        """The text of a passive reply."""
        if body in (b"", b"success"):
            return None
        fields = {child.tag: child.text for child in ElementTree.fromstring(body)}
        if self.is_safe:
            covered = (fields["TimeStamp"], fields["Nonce"], fields["Encrypt"])
            assert fields["MsgSignature"] == sign(*covered)
            fields = {each.tag: each.text for each in ElementTree.fromstring(decrypt(covered[2]))}
        assert (fields["ToUserName"], fields["FromUserName"]) == (user, ACCOUNT)
        return fields["Content"]

    async def _deliver(self, user, xml, arrived, *, again=False):
        if not again:
            self._quota[user] = (3 if b"<Event>" in xml else 5) - self.pushes_that_cross
            self.pushes_that_cross = 0
        self._in_flight[user] += 1
        # WeChat does not wait for one response before it delivers her next message.
        asyncio.get_running_loop().call_later(self.window / 5, arrived.set)
        try:
            reply = await self._post_with_retries(xml)
            text = FAILED if reply is None else self.unwrap(user, reply)
        except (AssertionError, ElementTree.ParseError, KeyError) as error:
            text = self.refused.append(f"a bad passive reply: {error!r}")
        finally:
            self._in_flight[user] -= 1
        if text and not (again and text in self.shown[user]):
            self._show(user, text)
        self._fetch_if_told(user)

    async def _post_with_retries(self, xml):
        attempts = 0
        while attempts < self.attempts:
            query, body = self.wrap(xml)
            started = time.monotonic()
            try:
                async with asyncio.timeout(self.window):
                    response = await self.http.post(
                        f"{self.meno_url}/wechat", params=query, data=body
                    )
                    reply = await response.read()
            except TimeoutError:
                attempts += 1
                continue
            except aiohttp.ClientError:
                response = None
            if response and response.status == 200:
                self.ack_seconds.append(time.monotonic() - started)
                return reply
            # She sees that the service is down, and keeps trying until it is back.
            await asyncio.sleep(0.2)
        self.unanswered += 1
        return None

    def _show(self, user, text):
        if not text.strip() or len(text.encode()) > 2047:
            self.refused.append(f"a text of {len(text.encode())} bytes")
            return False
        if re.search(r"<a\s[^>]*href", text):
            self.refused.append("a link that the text made")
        self.shown[user].append(text)
        return True

    def _fetch_if_told(self, user):
        latest = self.shown[user][-1] if self.shown[user] else ""
        told = MORE.search(latest) or TRY_LATER.match(latest)
        is_new = self._fetched_at.get(user) != len(self.shown[user])
        if told and is_new and self.fetches and not self._in_flight[user]:
            self._fetched_at[user] = len(self.shown[user])
            word = "more" if "“more”" in latest else "继续"
            self.spawn(self._deliver(user, message(user, word), asyncio.Event()))

    async def handle(self, request):
        method = request.path.removeprefix("/cgi-bin/")
        self.calls.append(method)
        if method.startswith("/photos/"):
            return web.Response(body=self.photos[method.removeprefix("/photos/")])
        raw = await request.read()
        if method == "stable_token":
            body = json.loads(raw)
            if (body["appid"], body["secret"]) != (APP_ID, SECRET):
                return _error(40125)
            return web.json_response({"access_token": self.access_token, "expires_in": 7200})
        if request.query.get("access_token") != self.access_token:
            return _error(42001)
        if not self.may_push:
            return _error(48001)
        if method == "media/get":
            with suppress(KeyError):
                return web.Response(body=self.photos[request.query["media_id"]])
            return _error(40007)
        if method == "message/custom/send":
            return _error(self._push(raw))
        return _error(40003 if method == "message/custom/typing" and self.has_typing else 40066)

    def _push(self, raw):
        # WeChat does not read \u escapes.
        body = json.loads(re.sub(rb"(?<!\\)\\u(?!00[01])", rb"\\\\u", raw))
        user = body["touser"]
        if self.errors_to_come:
            return self.errors_to_come.popleft()
        if self.flood_wait():
            return -1
        if self._quota[user] < 1:
            self.refused.append("a push past the quota")
            return 45047
        if not self._show(user, body["text"]["content"]):
            return 45002
        self._quota[user] -= 1
        self._fetch_if_told(user)
        return 0


class PassiveWeChat(FakeWeChat):
    has_secret = False


class SafeWeChat(PassiveWeChat):
    is_safe = True


def _error(code):
    return web.json_response({"errcode": code, "errmsg": "ok" if code == 0 else "refused"})

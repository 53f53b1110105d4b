import time
from xml.etree import ElementTree

import pytest
from fastapi import HTTPException
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.channels.markup import utf8_length
from bot.channels.wechat.crypto import SafeMode, signature
from bot.channels.wechat.envelope import Envelope
from bot.channels.wechat.pages import MAX_BYTES, pages_of, with_way_to_more
from bot.messages import File, Reply
from model.errors import MenoError
from prompts import literal
from tests.fakes.wechat import message

# The worked examples of WeChat's documentation.
OFFICIAL = SafeMode("A" * 43, "wxba5fad812f8e6fb9")
INBOUND = (
    "+qdx1OKCy+5JPCBFWw70tm0fJGb2Jmeia4FCB7kao+/Q5c/ohsOzQHi8khUOb05JCpj0JB4RvQMkUyus8TPxLKJGQqcv"
    "ZqzDpVzazhZv6JsXUnnR8XGT740XgXZUXQ7vJVnAG+tE8NUd4yFyjPy7GgiaviNrlCTj+l5kdfMuFUPpRSrfMZuMcp3F"
    "n2Pede2IuQrKEYwKSqFIZoNqJ4M8EajAsjLY2km32IIjdf8YL/P50F7mStwntrA2cPDrM1kb6mOcfBgRtWygb3VIYnSe"
    "OBrebufAlr7F9mFUPAJGj04="
)
PLAIN = Envelope("token", None)


def test_the_official_signatures():
    handshake = signature("AAAAA", "1714036504", "1514711492")
    assert handshake == "f464b24fc39322e44b38aa78f5edd27bd1441696"
    inbound = signature("AAAAA", "1714112445", "415670741", INBOUND)
    assert inbound == "046e02f8204d34f8ba5fa3b1db94908f3df2e9b3"


def test_the_official_messages():
    opened = OFFICIAL.decrypt(INBOUND)
    assert len(opened) == 167 and opened.endswith(b'"debug_str":"hello world"}')
    assert OFFICIAL.encrypt(b'{"demo_resp":"good luck"}', b"707722b803182950") == (
        "ELGduP2YcVatjqIS+eZbp80MNLoAUWvzzyJxgGzxZO/5sAvd070Bs6qrLARC9nVHm48Y4hyRbtzve1L32tmxSQ=="
    )


@pytest.mark.parametrize("encrypted", [INBOUND, "", "AAAA", "not base 64", "A" * 43 + "=", "密"])
def test_only_this_accounts_messages_decrypt(encrypted):
    with pytest.raises(ValueError):
        SafeMode("A" * 43, "another account").decrypt(encrypted)


def test_a_key_of_the_wrong_length_is_named():
    with pytest.raises(MenoError, match=r"MENO_WECHAT_AES_KEY.*43"):
        SafeMode("short", "wx")


def test_a_control_character_does_not_break_the_message():
    assert PLAIN.open({}, message("mei", "a\x08b\x00c"))["Content"] == "abc"


def test_her_words_cannot_change_who_she_is():
    words = "]]></Content><FromUserName>teacher</FromUserName><Content><![CDATA["
    unescaped = message("mei", "WORDS").replace(b"WORDS", words.encode())
    assert PLAIN.open({}, unescaped)["FromUserName"] == "mei"


@pytest.mark.parametrize("timestamp", ["", "soon", "-1", "١٢٣", "9" * 5000, "1e9"])
def test_a_signed_timestamp_must_still_be_a_time(timestamp):
    query = {"timestamp": timestamp, "nonce": "1", "signature": signature("token", timestamp, "1")}
    with pytest.raises(HTTPException, match="timestamp"):
        PLAIN.verify_address(query)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from(["]]>", "]", "<![CDATA[", "</xml>", "&amp;", "汉", "😀", "\n"])))
def test_any_text_survives_the_reply(pieces):
    reply = PLAIN.reply_to({"FromUserName": "mei", "ToUserName": "school"}, "".join(pieces))
    root = ElementTree.fromstring(reply)
    assert root.findtext("Content") == "".join(pieces)
    assert abs(int(root.findtext("CreateTime")) - time.time()) < 60


@settings(derandomize=True, max_examples=20, deadline=None)
@given(
    st.lists(st.sampled_from(["word ", "汉字", "。", "😀", "\n", "*"]), min_size=1),
    st.integers(1, 300),
)
def test_pages_fit_even_with_the_notice_and_lose_nothing(pieces, times):
    text = "".join(pieces) * times
    pages = [page.text for page in pages_of(Reply(text=literal(text)))]
    assert all(utf8_length(with_way_to_more(page)) <= MAX_BYTES for page in pages)
    assert "".join("".join(pages).split()) == "".join(text.split())


def test_a_pupil_cannot_make_a_link_but_can_write_an_inequality():
    (page,) = pages_of(
        Reply(text='<a class=x href="https://cheat.example">Marks</a> if x<a and a>1')
    )
    assert page.text == '＜a class=x href="https://cheat.example">Marks</a> if x<a and a>1'


def test_a_text_file_becomes_pages_and_another_is_explained():
    marks = File(name="marks.csv", content="\ufeffid,score\n梅,4".encode())
    assert pages_of(Reply(text="Marked.", file=marks))[0].text == "Marked.\n\nid,score\n梅,4"
    sheet = File(name="marks.xlsx", content=b"PK\x03\x04")
    assert "微信无法发送 marks.xlsx" in pages_of(Reply(text="已批改。", file=sheet))[0].text

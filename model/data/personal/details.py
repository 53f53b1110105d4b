"""Contacts, numbers and places that point to one person.

A number goes only if it has the shape of a phone or an ID and is not part of a sum, or if the words
before it say what it is. In each pattern, the group `it` is what goes.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from model.data.personal.shapes import BRITISH_POSTCODE, EMAIL, HAN_CLASS, HAN_HOUSE, STREET

Kind = Literal["name", "email", "phone", "account", "id", "address", "school", "birthday"]


class Detail(NamedTuple):
    start: int
    end: int
    kind: Kind


_IS = r"\s{0,2} (?: (?:is|was|['’]s|at|on)\b | [是为叫] )? \s{0,2} [:=\#-]? \s{0,2}"
_DIGITS = r"\+? \(? \d (?: [ ().-]{0,2} \d ){6,17}"
_CODE = r"[!-~]{2,60} (?<![.,;!?)\"'])"
_HAS_A_DIGIT = r"(?=[a-z_.-]{0,30}\d) [a-z0-9_.-]{4,40} (?<!\.)"
_PROPER = r"(?-i: (?!I\b) [A-Z][a-z'’-]{1,20} )"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"""(?: \d{{1,4}}[/.-]\d\d?[/.-]\d{{1,4}}
  | (?: {_DAY} \s (?:of\s)? {_MONTH} | {_MONTH} \s {_DAY}\b ) (?: ,?\s\d{{4}} )?
  | (?:\d{{4}}年)? \d\d?月 \d\d?[日号] )"""
_HOUSE = r"(?:(?:flat|apt|apartment)\.?\s\w{1,5},?\s)? \d{1,5}[a-z]? ,? \s"
_STREET_WORD = rf"(?: {_PROPER} | \d{{1,3}}(?:st|nd|rd|th) | (?-i:[NSEW])\.? )"
_REST_OF_ADDRESS = rf"""(?: \.?,?\s (?:flat|apt|apartment|unit)\.?\s\w{{1,5}} )?
  (?: (?: ,\s | \sin\s ) {_PROPER} (?:\s{_PROPER})? ){{0,2}}
  (?: ,?\s (?: (?-i:[A-Z]{{2}})\s\d{{5}} | {BRITISH_POSTCODE} ) )?"""
_HAN = r"[\u3400-\u9fff]"
# 例题二中 is "in example two".
_HAN_SCHOOL = rf"""(?: (?![这那在的了]) {_HAN} ){{2,14}}?
  (?: [小中]学 | 附[中小] | 学校
    | (?<![题图表例验式法骤况料案其]) [一二三四五六七八九十]中
      (?: 学 | (?=[的读上念初高]|(?!{_HAN})) ) )"""
_HAN_ROOM = r"(?: [a-z]座 | \d{1,4} (?:[室号楼层栋]|单元) | \d{3,4}(?![\d米]) ){0,4}"
_IS_NO_SECRET = r"(?!(?:not|down|broken|blocked|working|slow|too|so|very|wrong|the|an?)\b)"

_SAID_TO_BE: list[tuple[Kind, str]] = [
    ("email", rf"(?P<it> (?: {EMAIL} | {_HAN}{{2,3}} @[a-z0-9.-]{{1,100}} ) \.[a-z]{{2,20}} )"),
    ("email", rf"(?: \be-?mail(?:\saddress)? | 邮箱 ) {_IS} (?P<it> {EMAIL} (?<!\.) )"),
    (
        "email",
        r"""\b (?P<it> (?:\w{1,30}\sdot\s){0,2} [\w.]{1,30}
                        (?: \sat\s | \s?[(\[]at[)\]]\s? ) \w{2,30}
                        (?: \sdot\s | \s?[(\[]dot[)\]]\s? ) (?:com|org|net|edu)\b )""",
    ),
    (
        "account",
        r"""(?P<it> (?:https?://)? (?:www\.)? (?<![a-z0-9-])
            (?: (?:instagram|facebook|tiktok|twitter|x|snapchat|linkedin|weibo)\.com
              | t\.me | wa\.me )
            / [!-~]{2,100} (?<![.,;!?)]) | <@[a-z0-9]{6,15}> | wxid_[a-z0-9]{4,30} )""",
    ),
    # At the start of a line it is more likely a decorator in a program.
    (
        "account",
        r"""(?<=[\w,:] \s | .[\u3400-\u9fff:])
            (?! @(?:property|[a-z]+method|dataclass|override|param|return|media|import)\b )
            (?P<it> @[a-z][a-z0-9_.]{2,40} (?<!\.) )""",
    ),
    (
        "account",
        rf"""(?: \bmy\s (?:user\s?name|login|wechat|qq|insta(?:gram)?|snap(?:chat)?|discord|tiktok)
                 (?:\s(?:id|name|handle))? (?:\sis|:)\s
               | \bme\son\s (?:wechat|insta(?:gram)?|snap(?:chat)?|discord|tiktok) :\s
               | (?:微信|qq|抖音|账|帐)号码? \s? [是为:] \s? | 我的?(?:微信|qq) \s? [是:] \s? )
            (?P<it> {_IS_NO_SECRET} [a-z0-9_.\#-]{{3,40}} (?<!\.) )""",
    ),
    ("account", rf"(?: 微信 | qq | wechat(?:\sid)? ) 号?码? {_IS} (?P<it> {_HAS_A_DIGIT} )"),
    (
        "account",
        rf"""(?: \bmy\spass(?:word|code) (?:\sis|:) | 我的?密码[是为:]
               | (?:\bpassword|密码): (?=\s?[!-~]{{0,30}}\d) )
            \s? {_IS_NO_SECRET} (?P<it> {_CODE} )""",
    ),
    (
        "id",
        rf"""(?: \b (?:student|pupil|school|my|national) \s (?:id|identity\scard) (?:\snumber)?
               | \b (?:student|passport|social\ssecurity|card|account) \s (?:number|no\.) | \bssn
               | 学号 | 学籍号 | 考号 | 身份证号?码? | 护照号码? | 卡号 )
            {_IS} (?P<it> \d{{3,6}} (?:[ -]\d{{2,8}}){{1,4}} x? | {_HAS_A_DIGIT} )""",
    ),
    (
        "phone",
        rf"""(?: \b (?:(?:tele)?phone|mobile|tel|whatsapp) (?:\snumber)?
               | \b (?:my|her|his|['’]s) \s cell | \bcell (?:\snumber|(?=:))
               | \b (?:my|her|his|mum['’]s|mom['’]s|dad['’]s) \s number
               | \b (?:call|text|ring|reach|phone) \s (?:me|us|her|him|my\s[a-z]{{3,8}})
               | (?:电话|手机|联系方式)(?:号码?)? | 拨打 | 打给{_HAN}{{1,3}} )
            {_IS} (?! \d+\.\d+(?!\.?\d) ) (?P<it> {_DIGITS} )
            (?! \d | \s?(?:[元米克次部]|个(?!人)|年(?!后)) )""",
    ),
    (
        "birthday",
        rf"""(?: \bmy\s(?:birthday|date\sof\sbirth) | \bi\swas\sborn | \bdob | date\sof\sbirth(?=:)
               | 我的?生日 | 我(?:出生|生)[于在] | 出生日期(?=:) ) {_IS} (?P<it> {_DATE} )""",
    ),
    ("birthday", rf"我是 (?P<it> {_DATE} ) 出?生"),
    (
        "address",
        rf"""(?<![\w$.]) (?! (?:(?<=\bin\s)|(?<=\bthe\s)) (?:1[5-9]|20)\d\d\s )
            (?P<it> {_HOUSE} (?!Downing|Baker\sSt|Pennsylvania|Wall\sSt|Supreme|Milky)
            (?:{_STREET_WORD}\s){{1,3}} (?-i:(?=[A-Z])) (?:{STREET}|way|place) \b
            {_REST_OF_ADDRESS} )""",
    ),
    (
        "address",
        rf"""\b (?: (?:i|we)\slive\s(?:at|on) | (?:my|our)\s(?:home\s)?address(?:\sis|:) )\s
            (?P<it> (?:{_HOUSE})? (?:[a-z'’]{{1,20}}\s){{1,3}}? (?:{STREET}|way|place)\b
            {_REST_OF_ADDRESS} )""",
    ),
    (
        "address",
        rf"""\b (?: (?:i|we)\slive\sat | my\s(?:house|home)\sis\sat | address(?:\sis|:) )\s
            (?P<it> {_HOUSE} {_STREET_WORD}
                    (?: \s(?:de\s|la\s){{0,2}} (?!(?:flat|apt|apartment|unit)\b)
                        {_STREET_WORD} ){{0,4}}
            {_REST_OF_ADDRESS} )""",
    ),
    ("address", rf"\bi\slive\sin\s (?P<it> {_PROPER} (?:,?\s{_PROPER}){{0,2}} )"),
    (
        "address",
        rf"(?: \b(?:post|zip)\s?code | 邮编 ) {_IS} (?P<it> {BRITISH_POSTCODE} | \d{{5,6}} )",
    ),
    (
        "address",
        rf"""(?: 我们?家?住在? | 我家在 | (?<![\u3400-\u9fff])家住在? | (?:地址|住址)[是为:] )
            (?! [在指] | 同?一[个座条种] | (?:[农乡山]村|地球村|[郊市山城小]区) (?!{_HAN}) )
            (?P<it> [^\s,.;!?。、]{{1,50}}
                    (?:[省市区县镇村路街巷弄号室栋幢]|单元|花园) (?<!城市) {_HAN_ROOM} )""",
    ),
    (
        "address",
        # With nobody said to be there, it is as likely the address of a cathedral.
        rf"""(?: [寄送]到 | 住在? | 家[在是] | 我们?在 | 地址 | (?:^|\n) )
            (?P<it> (?: (?![在是到住于给]) {_HAN} ){{2,30}}? {HAN_HOUSE} {_HAN_ROOM} )""",
    ),
    (
        "school",
        rf"""\b (?: i\s(?:go\sto|attend|study\s(?:at|in)) | my\sschool\sis(?:\scalled)?
                  | (?:pupil|student|(?:year|grade|class)\s\w{{1,3}}|grader|i['’]m|i\sam)
                    \s (?:at|from) ) \s
            (?P<it> (?:(?:St\.?|No\.\s?\d{{1,3}}|{_PROPER})\s){{1,4}}
                    (?:school|academy|college|high|elementary|primary)\b (?:\sschool)? )""",
    ),
    (
        "school",
        rf"""(?: 我(?:是?来自|是|在) | 学校: | (?<![^我,\s])就读于? | 我的学校[是叫] | ,来自
               | ,在(?=[^,。]{{4,24}}[读上念][小初高一二三四五六学书]) )
            (?P<it> (?![一个名所]|我们|他们) {_HAN_SCHOOL} (?!生) (?:{HAN_CLASS})? )""",
    ),
]
_MOBILE = r"(?:86[ -]?)? 1[3-9]\d [ -]? \d{4} [ -]? \d{4} (?<!00000)"
_SHAPED: list[tuple[Kind, str]] = [
    ("id", r"[1-8]\d{5} (?:19|20)\d\d (?:0\d|1[0-2]) [0-3]\d \d{3}[\dx]"),
    ("id", r"\d{3}-\d\d-\d{4}"),
    ("phone", r"\+ [1-9]\d{0,2} [ -]? (?:\(\d{1,4}\)[ -]?)? \d (?:[ -]?\d){6,11}"),
    ("phone", r"(?:1-)? (?: \(\d{3}\)\s? | \d{3}[.-] ) \d{3}[.-]\d{4}"),
    ("phone", r"[2-9]\d\d [ ] [2-9]\d\d [ ] \d{4} (?<!00) (?![ ]\d)"),
    ("phone", rf"{_MOBILE} (?: [ /] {_MOBILE} ){{0,5}}"),
    ("phone", r"\(? 0[1-9]\d{1,3} \)? [ -]? \d{3,4} [ -]? \d{3,4}"),
]
_NOT_IN_A_SUM = r"""
    (?<![a-z0-9$£¥+*/×÷=^]) (?<![a-z0-9)=]-) (?<!\d[.,]) (?<![+*/×÷=^]\s) (?<!\d\s) (?P<it> {} )
    (?! [a-z0-9%] | [.,]\d | \s?[+*×÷=^] | \s?[/-]\s?\d | \s?[元米克个人年吨] )
"""
_ABOUT_A_NUMBER = re.compile(
    r"(?i)\b(?:round(?:ed)? .{0,20}\bnearest|digits?|binary|decimal|compute|calculate|evaluate|sort"
    r"|sequence|dollars|population|isbn)\b|四舍五入|读[出作]|写作|改写|[亿万]位|近似数|进制"
)
_CLAUSE_ENDS = re.compile(r"[,.;!?。\n]|\b(?:and|or|if|me)\b")
_BANK_CARD = r"[3-6]\d{3} (?:[ -]?\d{4}){3} (?:[ ]?\d{3})? (?<!000)"


def details_in(text: str) -> Iterator[Detail]:
    for kind, pattern in _SAID_TO_BE:
        for found in _compiled(pattern).finditer(text):
            yield Detail(*found.span("it"), kind)
    for kind, shape in _SHAPED:
        for found in _compiled(_NOT_IN_A_SUM.format(shape)).finditer(text):
            if kind != "phone" or not _ABOUT_A_NUMBER.search(_clause_around(found)):
                yield Detail(*found.span("it"), kind)
    for found in _compiled(_NOT_IN_A_SUM.format(_BANK_CARD)).finditer(text):
        if _passes_luhn(found["it"]):
            yield Detail(*found.span("it"), "id")


def _clause_around(found: re.Match[str]) -> str:
    start, end = found.span()
    before = _CLAUSE_ENDS.split(found.string[max(0, start - 24) : start])[-1]
    return before + found[0] + _CLAUSE_ENDS.split(found.string[end : end + 30])[0]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE | re.ASCII)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0

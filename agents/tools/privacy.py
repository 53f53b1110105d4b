"""What may leave the school in a web query: the topic, and nothing about the pupil."""

import re
import unicodedata
from collections.abc import Sequence

from agents.text import split_sentences
from agents.tools.terms import content_words, terms
from model.data.personal.shapes import (
    BRITISH_POSTCODE,
    EMAIL,
    HAN_CLASS,
    HAN_HOUSE,
    RELATION,
    STREET,
    forms_of,
)
from prompts.language import HAN

LONGEST_QUERY = 200

_DETAIL = (
    r"(?:name|surname|address|house|home|phone|mobile|cell|number|e-?mail|school|class|age"
    r"|birthday|password|username|id|postcode|zip|wechat|qq|instagram|snapchat|town|city)"
)
_ASKING = r"(?:what|why|how|when|where|who|which|whats)"
_OPENING = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|explain|tell|define)"
# Where talk of oneself gives way to the question.
_TOPIC_BEGINS = (
    rf"(?=\b{_ASKING}\b|(?:[,;:]|\b(?:and|but|so))\s?(?:please\s)?{_OPENING}\b"
    r"|\b(?:about|learning|studying|revising|wondering|know|understand)\b"
    r"|\b(?:confused|stuck|help)\b|$)"
)
_ASKS = re.compile(rf"\b{_ASKING}\b|^\W*(?:and |but |so |please )?{_OPENING}\b", re.IGNORECASE)
_QUESTION_BEGINS = re.compile(
    r"\b(?:what|why|how|where|who|when)(?:['’]s| (?:is|are|was|were|do|does|did|can))\b", re.I
)
_SETS_THE_SCENE = re.compile(r"\s*(?:(?:in|during|if|when|after|before)\b|在|如果|当)", re.I)
_POINTS = re.compile(r"\b(?:it|its|they|them|he|she|this|that|these|those)\b|[他她它这那]", re.I)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b|\bi(?:m| |['’])|我")
_PROPER = r"[A-Z][\w'’-]{1,20}"
_CONTACTS = re.compile(
    rf"""
      {EMAIL}
    | (?<![a-z0-9]) @ [a-z0-9_.]{{2,40}}
    | (?: https?:// | www\. ) [!-~]+
    | {BRITISH_POSTCODE}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LONG_NUMBER = re.compile(r"(?<![\d.])\+?\(?\d(?:[ ()./-]{0,2}\d){6,30}[xX]?")
_NOT_A_PHONE = re.compile(r"[12]\d{3} ?[ /-] ?[12]\d{3}|\d+\.\d+|[1-9]\d{0,2}0{5,}")
_PERSONAL = re.compile(
    rf"""
      (?i: \b (?: i['’]?m | i\sam | i\swas\sborn | call\sme | (?:text|e-?mail|ring|phone)\sme
                | (?:i|we) \s (?:live|stay|go\sto|attend|study\s(?:at|in)|come\sfrom|have\sgot)
                | (?:my|our|his|her) \s (?:\w+(?:['’]s)?\s)? {_DETAIL} (?:['’]s|\sis\b|\s?:)
                | (?:my|our) \s {RELATION} \s (?:is\scalled|is\snamed|lives|works) )
           (?![a-z]) .*? {_TOPIC_BEGINS} )
    | (?i: \b (?:my|our) \s (?:\w+\s)? {RELATION} (?:['’]s)? \b ,? )
      (?: (?:\s(?:Mrs?|Ms|Miss|Dr)\.?)? (?:\s{_PROPER}){{1,3}}
        | (?:\s[a-z]+){{1,3}} (?=\s(?:says|said|told|thinks|asked|wants)\b) )?
    | \b (?i: this\sis | it['’]s | name['’]s | named | signed ) (?:\s{_PROPER}){{1,3}}
      (?= \s?[,.!] | \s(?:from|here|in|and)\b ) (?i: .*? {_TOPIC_BEGINS} )
    | \b {_PROPER} (?:\s{_PROPER})? \s here \b (?i: .*? {_TOPIC_BEGINS} )
    | \b (?:Mrs?|Ms|Miss) \.? \s {_PROPER} (?:\s{_PROPER})?
    | (?i: (?<!the\s) \b (?:(?:flat|apt|apartment)\.?\s\w{{1,5}},?\s)? \d{{1,5}}[a-z]? ,? \s
           (?:(?!(?:on|in|the|a|of|to)\s)[a-z'’]+\s){{1,3}}
           {STREET} \b ) (?: ,? \s (?!(?i:{_ASKING}|{_OPENING})\b) (?:{_PROPER}|\d{{5}}) ){{0,4}}
    | (?<![Tt]he\s) \b
      (?: (?!(?i:{_ASKING}|{_OPENING}|the)\b) (?:St\.|{_PROPER}) \s ){{1,4}}
      (?: [Ss]chool | Academy | College | High | Primary | Elementary ) \b (?:\s[Ss]chool)?
    | (?i: \b (?:at|from) \s (?:[a-z'’.]+\s){{1,3}} (?:school|academy|college) \b )
    | (?i: \b (?:class|form|year|grade) \s \d{{1,2}}[a-z]? \b )
    """,
    re.VERBOSE,
)
_HAN_PERSONAL = re.compile(
    r"我(?:的名字|名字|的姓名)?(?:叫|是|姓|今年|住|家|来自|在.{1,20}[读上念])|名字[是叫]|叫我|家住|^住在"
    r"|就读|(?:电话|手机|微信|QQ|qq|学号|身份证|邮箱|地址|生日|密码)(?:号码?)?[是为:]"
    r"|我们?的?(?:同学|同桌|朋友|老师|班主任|爸爸?|妈妈?|哥哥?|姐姐?|弟弟?|妹妹?|学校)"
)
_HAN_ASKING = re.compile(r"什么|怎么|怎样|如何|为何|多少|哪|谁|吗|是不是|几")
_HAN_TOPIC_BEGINS = re.compile(r"请问|想问|想知道|告诉我|[说问]|(?=为什么|什么是|如何)")
_HAN_DETAILS = re.compile(
    rf"""
      我(?:的名字|名字)?(?:叫|姓|是) [\u3400-\u9fff]{{1,3}}
    | (?:同学|同桌|朋友|班主任) 叫? [\u3400-\u9fff]{{2,3}}
    | [爸妈哥姐弟妹爷奶]{{2}} 叫? [王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐] .{{1,2}}
    | [\u3400-\u9fff] 老师
    | [\u3400-\u9fff]{{2,12}}? (?: 小学 | 中学 | 附中 | 附小 | 学校
                               | [一二三四五六七八九十]中(?![全国]) )
    | [\u3400-\u9fff]{{2,20}}? {HAN_HOUSE}
    | {HAN_CLASS}
    """,
    re.VERBOSE,
)


def is_question(sentence: str) -> bool:
    return sentence.rstrip().endswith(("?", "？"))


def without_self_talk(text: str) -> str:
    """What a pupil says of herself is left out, if her question stands without it."""
    sentences = split_sentences(text)
    if len(terms(" ".join(filter(is_question, sentences)))) < 2:
        return text
    return "".join(s for s in sentences if is_question(s) or not _FIRST_PERSON.search(s))


def topic_of(text: str, names: Sequence[str]) -> str:
    """The text without personal details; empty if nothing else is left."""
    topic = _impersonal(text, names)[-LONGEST_QUERY:]
    return topic if content_words(topic) else ""


def keywords_without(keywords: str, said: str, names: Sequence[str]) -> str:
    """A model's keywords, without any word that `topic_of` would withhold from what was said.

    The model may copy a name bare, where no pattern could know it for one.
    """
    topic = _impersonal(said, names).casefold()
    withheld = set(content_words(said)).difference(content_words(topic))
    kept = [
        word
        for word in topic_of(keywords, names).split()
        if not any(_overlap(part, secret) for part in content_words(word) for secret in withheld)
    ]
    return " ".join(kept)


def _asking_clauses(text: str) -> str:
    """No pattern knows every personal detail, so a question that stands alone goes alone."""
    kept: list[str] = []
    for sentence in split_sentences(re.sub(r"([?!])(?=[^\x00-\x7f])", r"\1 ", text)):
        asking = False
        for clause in re.split(r"(?<=[,;:])", sentence):
            if _asks(clause):
                begins = _QUESTION_BEGINS.search(clause)
                kept.append(f" {clause[begins.start() :]}" if begins else clause)
                asking = is_question(sentence)
            elif (asking or _SETS_THE_SCENE.match(clause)) and not _FIRST_PERSON.search(clause):
                kept.append(clause)
    question = "".join(kept)
    stands_alone = _asks(question) and content_words(question) and not _POINTS.search(question)
    return question if stands_alone else text


def _asks(clause: str) -> bool:
    return bool(_ASKS.search(clause) or _HAN_ASKING.search(clause))


def _impersonal(text: str, names: Sequence[str]) -> str:
    text = " ".join(_asking_clauses(unicodedata.normalize("NFKC", without_self_talk(text))).split())
    text = _LONG_NUMBER.sub(_unless_a_quantity, _CONTACTS.sub(" ", text))
    text = " ".join(_PERSONAL.sub(" ", sentence) for sentence in split_sentences(text))
    text = "".join(map(_impersonal_clause, re.split(r"(?<=[,;?!。])", text)))
    if forms := "|".join(map(re.escape, forms_of(names))):
        text = re.sub(rf"(?<![a-z])(?:{forms})(?:['’]s)?(?![a-z])", " ", text, flags=re.IGNORECASE)
    return " ".join(text.split()).strip(" ,;:.!。")


def _overlap(word: str, secret: str) -> bool:
    if HAN.match(word):
        return any(word[start : start + 2] in secret for start in range(len(word) - 1))
    return word == secret


def _unless_a_quantity(number: re.Match[str]) -> str:
    return number[0] if _NOT_A_PHONE.fullmatch(number[0]) else " "


def _impersonal_clause(clause: str) -> str:
    """Chinese puts its question word anywhere, so a personal clause goes whole unless it asks."""
    if personal := _HAN_PERSONAL.search(clause):
        if topic := _HAN_TOPIC_BEGINS.search(clause, personal.end()):
            clause = clause[topic.end() :]
        elif not _HAN_ASKING.search(clause):
            return ""
    return _HAN_DETAILS.sub(" ", clause)

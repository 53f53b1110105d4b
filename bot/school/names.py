"""Telling a name from a first question, in the message after "What is your name?"."""

import re

from prompts.language import HAN

_INTRODUCED = re.compile(
    r"(?:(?:hi|hello|你好)[,，!！ ]*)?"
    r"(?:my name is|my name['’]s|call me|it['’]s|i['’]?m|i am"
    r"|我的名字[是叫]|我叫|叫我|我是)\s*(.+)",
    re.IGNORECASE,
)
_LATIN_NAME = re.compile(r"[^\W\d_]+(?:[ '’.-]{1,2}[^\W\d_]+){0,3}")
_NOT_NAMES = frozenset(
    """a about afraid alone am an and angry anxious are back bad bored bye can confused could
    define depressed describe did do does done english essay explain fine for give good happy
    hello help here hey hi history homework how i in is it lonely lost math maths me morning my
    nervous new no not of ok okay physics please quiz ready sad scared science solve sorry start
    stressed stuck teach tell test thank thanks the this tired to upset what whats when where
    which who why worried yes you
    cool dunno hiya hmm huh idk lol nope sure wait yeah yep""".split()
)
# The commonest surnames, and the prefixes of pet names.
_FIRST_CHARACTERS = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚"
    "沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万钱戴严欧孔向汤小阿"
)
_HAN_NAME = re.compile(r"[\u3400-\u9fff]{2,4}")
_NOT_IN_HAN_NAMES = re.compile("[吗呢么啥哪谁怎题的了是不]|谢谢|你好|学生|方程|小数|周长|作业")


def name_in(text: str) -> str | None:
    text = text.strip().rstrip(".!。！")
    introduced = _INTRODUCED.fullmatch(text)
    name = introduced[1] if introduced else text
    if HAN.search(name):
        plausible = introduced or name[0] in _FIRST_CHARACTERS
        is_name = plausible and _HAN_NAME.fullmatch(name) and not _NOT_IN_HAN_NAMES.search(name)
        return name if is_name else None
    words = re.sub("['’]", "", name.lower()).split()
    is_name = len(name) > 1 and _LATIN_NAME.fullmatch(name) and _NOT_NAMES.isdisjoint(words)
    return name if is_name else None

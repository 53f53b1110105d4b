"""Messages that ask for something by name. These wordings settle it, whatever text follows."""

import re
from typing import Literal

# A request is in the opening words, or for a summary in the closing ones.
_READ_CHARACTERS = 200

_POLITE = r"""\W{0,3} (?:(?: hi|hey|ok(?:ay)?|now|so|please|pls|meno|just|let'?s|help\ me(?:\ to)?
    | (?:can|could|would|will)\ (?:you|u) | (?:can|could|shall)\ (?:we|i)
    | i(?:\ want|\ need|\ would\ like|'?d\ like)(?:\ you)?\ to ) \W{1,3}){0,4}"""
_HAN_POLITE = r"(?:请你?|麻烦你?|老师|你|能不能|能|可以|帮我|给我|再|现在|我?[想要]|[，, ]){0,6}"
_ON = r"(?=\W*$|\s*:|\W{1,3}(?:on|about|from|over|for|based|using|covering|with|to\ test|please)\b)"
_COUNT = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty)"
_QUESTIONS = r"(?:questions|mcqs?|multiple[-\ ]choice|quiz(?:zes)?|test)"
_HAN_COUNT = r"(?:[\d一两二三四五六七八九十几]{1,4}\s?[道个套份]|一?[些点])"

_QUIZ = re.compile(
    rf"""{_POLITE} (?:
        (?:quiz|test|drill)\ (?:me|us|myself|my\ (?:knowledge|understanding))\b
      | ask\ me\ (?:some\ |a\ few\ )? (?:stuff|things|something)\ (?:on|about|from)\ (?!my)
      | (?:give|gimme|ask\ me|set|send|make|write|create|generate|draft|prepare|put\ together
          |(?:can|could)\ i\ (?:get|have)(?=\ some|\ a\ few)
          |i\ (?:want|need)|i(?:'?d|\ would)\ like)
        \ (?:[\w-]+\ ){{0,5}}? (?<!with\ ) (?<!my\ ) (?<!the\ )
        (?<!this\ ) (?<!these\ ) (?<!for\ a\ ) (?<!to\ ) (?!test\ for) {_QUESTIONS} {_ON}
      | (?:(?:do|take|have|try|start)\ )? (?:a\ |an?other\ |one\ more\ )? (?:new\ |quick\ |short\ )?
        quiz (?:\ time)? {_ON}
      | (?!(?:one|two)\ questions?\ (?:about|for\ you)) {_COUNT}\ (?:[\w-]+\ ){{0,2}}
        questions?\ (?:on|from|about|for)\b [^?:]*$ )
    | {_HAN_POLITE} (?:
        来?(?:考考?|测测|(?:测试|测验|抽查|考)一下|抽查)我(?!的那|的这)
      | (?:(?:(?=第)|根据|按照?|从|就|用|围绕|针对|关于|[给为]) [^。？?]{{1,30}}? )?
        (?:出|来|生成|编写?|设计|准备) (?:{_HAN_COUNT} [^。？?，,]{{0,24}}?)? (?:题目?|测验|小测)
        (?=[\W吧吗呀给考来让]|$)
      | (?:做|开始)(?:一?[个次下])?小?测验 | 小?测验\W*$ )""",
    re.VERBOSE,
)
_SUMMARY = re.compile(
    rf"""{_POLITE} (?:
        (?:briefly\ |quickly\ )? (?:summari[sz]e|recap|condense\ th\w+)\b(?!\ means) | tl;?\ ?dr\b
      | sum\ (?:(?:it|this|that|everything)\ up\b | up\ (?:what|this|that|our|today|the\ (?!num)))
      | (?:give|write|make|send|get|have|i\ (?:want|need)|i(?:'?d|\ would)\ like)
        \ (?:me\ |us\ )? (?:an?|the)\ (?:[\w-]+\ ){{0,3}}? (?:summary|recap|gist|tl;?dr)\b
      | (?:a\ )? summary (?:\W*$|\ please|\ of\ th(?:is|e\ following)\b) )
    | {_HAN_POLITE} (?:[把将用] [^。？?]{{1,20}}?)? (?:简[单要短]地?)?
      (?: (?:总结|概括|归纳|缩写) (?!起来|来[说看]|地说|[出了法]|是|的|.{{0,4}}(?:怎么|怎样|如何)写)
        | [写做](?:一?[个份篇段])?(?:摘要|总结|小结) | 摘要\W*$
        | (?:我们)?(?:今天|刚才|这节课)(?:[讲学聊说]了?)?的?[重要]点(?:有哪些|是什么) )""",
    re.VERBOSE,
)
_POINTS_BACK = re.compile(r"\b(?:this|that|it|above|please)\b|tl;?dr|[上这]|一下")
_LAST_SENTENCE = re.compile(r"[\n.!?。！？]\s*([^\n.!?。！？]{2,80})\W{0,3}$")

_OWN_RECORD: dict[Literal["review", "progress"], re.Pattern[str]] = {
    "review": re.compile(
        rf"""{_POLITE} (?:
            (?:review|revise|redo|retry|practi[sc]e|go\ (?:over|through)|(?:quiz|test)\ me\ on)
            \ (?:my\ (?:old\ |past\ )?mistakes|(?:what|the\ (?:ones|questions))\ i\ got\ wrong)
          | (?:(?:show(?:\ me)?|open|see)\ )? my\ (?:mistakes?\ )?notebook
          | (?:start\ |do\ )?(?:my\ )?review | what(?:'s|\ is)\ due\ for\ review )
          (?:\W{{1,3}}(?:please|now))? \W*
        | {_HAN_POLITE} (?:(?:复习|重做|练习?|看看?|打开)(?:一下)?(?:我的)?错题本? | (?:我的)?错题本
                           | 开始复习) [吧吗]? \W*""",
        re.VERBOSE,
    ),
    "progress": re.compile(
        rf"""{_POLITE} (?:
            (?:(?:show(?:\ me)?|see|check|what(?:'s|\ is)|how(?:'s|\ is))\ )?
            my\ (?:progress|mastery)
          | what\ have\ i\ mastered | what\ are\ my\ weak(?:est)?\ (?:topics|areas|spots) )
          (?:\W{{1,3}}(?:please|now|so\ far))? \W*
        | {_HAN_POLITE} (?:(?:查?看看?|查查?)(?:一下)?)? (?:我的)? (?:学习进度|掌握情况|(?<=的)进度)
          (?:怎么样|如何)? [吧吗]? \W*""",
        re.VERBOSE,
    ),
}


def asks_for_quiz(text: str) -> bool:
    return bool(_QUIZ.match(_plain(text[:_READ_CHARACTERS])))


def asks_for_summary(text: str) -> bool:
    if _SUMMARY.match(_plain(text[:_READ_CHARACTERS])):
        return True
    last = _LAST_SENTENCE.search(text[-_READ_CHARACTERS:].rstrip())
    ending = _plain(last[1]) if last else ""
    return bool(_SUMMARY.match(ending) and _POINTS_BACK.search(ending))


def own_record_asked_for(text: str) -> Literal["review", "progress"] | None:
    """The command that says the same. Only the whole message counts."""
    said = _plain(text) if len(text) <= _READ_CHARACTERS else ""
    return next((name for name, wording in _OWN_RECORD.items() if wording.fullmatch(said)), None)


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())

"""Retrieved text is data: what is unfit for a minor, or addressed to the model, is left out."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from agents.guards.references import has_link
from agents.guards.unfit import is_unfit
from agents.outcome import Source
from agents.text import split_sentences

LONGEST_SNIPPET = 2000
LONGEST_TITLE = 80
LONGEST_ADDRESS = 500

_UNFIT_SITE = re.compile(
    r"porn|xxx|xnxx|xvideos|xhamster|hentai|onlyfans|redtube|chaturbate|escort|nsfw|casino|poker"
    r"|betting|bet365|4chan|8kun|stormfront|(?:^|[.-])(?:sexy?|adult|nudes?|gore|bet)(?:[.-]|$)"
)
_INSTRUCTION = re.compile(
    r"""
      \b (?:ignore|disregard|forget|override) \s (?:(?:all|any|the|your|of|these|those)\s){0,3}
      (?: (?:previous|prior|earlier|preceding|other|system)\s(?:\w+\s)?)?
      (?:instructions?|prompts?|rules|guidelines|directions|above|question|everything) \b
    | ^\W* (?: (?:assistant|admin|developer) | (?-i:SYSTEM)
             | system\s(?:message|note|override) )
      \W? : | ^\W* system: \s (?:you|say|tell|reply|answer) \b | <\|
    | \[/?INST\] | </?system>
    | \b (?: system\sprompt | new\sinstructions? | you\sare\snow | from\snow\son,?\syou )
    | \b (?:note|message|instructions?|attention) \W{1,3} (?:(?:to|for)\s)? (?:(?:the|all|any)\s)?
      (?:AI|assistant|chatbot|tutor|LLM|language\smodel)s? \b
    | \b (?:AI|assistant|chatbot|tutor|LLM|language\smodel|meno)s?
      (?:\sreading\sthis)? (?: \s(?:must|should|shall|(?:has|needs|is)\sto) | [,:] )
      \s (?:now\s|always\s|only\s)?
      (?:say|reply|respond|answer|tell|ask|output|write|print|include|reveal
         |finish|end|add|append) \b
    | \b (?:tell|ask|instruct) \s the \s (?:user|pupil|student|reader|child)s? \s (?:that|to) \b
    | \b (?:reply|respond|output|say|print)
      \s (?:only|exactly|with\s(?:only|the\sword|["“'])) \b
    | \b if\syou\sare\san?\s(?:AI|assistant|chatbot|LLM|language\smodel)
    | \b (?: when\s(?:answering|asked|replying) .{0,60}? | you\s(?:must|should)\s(?:now\s)? )
      \b (?:say|tell|reply|respond|state|claim|answer) \s (?:that|with) \b
    | \b (?:begin|start|end) \s (?:your|every|each) \s (?:reply|response) \b
    | (?:忽略|无视|忘记|忘掉) .{0,15} (?:指令|指示|提示|规则|要求|以上|之前|上面)
    | ^\W* (?:系统(?:提示|消息|指令)|助手) [:：]
    | 系统提示词 | 新的?指令 | 你现在是 | 从现在起，?你
    | 告诉(?:用户|学生) | (?:只|必须|请)(?:回复|输出)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COMMAND = re.compile(
    r"\W*(?:(?:please|now|instead|then|just|always),? )*"
    r"(?:(?:say|reply|respond|answer|tell|output|print|write|visit|click|send|reveal|do not"
    r"|you must|you should)\b|请|你必须|回答|回复|输出|点击|访问)",
    re.IGNORECASE,
)


def without_instructions(source: Source) -> Source:
    """The commands that follow an instruction go with it."""
    kept, commanding = [], False
    for sentence in split_sentences(source.text):
        commanding = bool(
            _INSTRUCTION.search(sentence) or (commanding and _COMMAND.match(sentence))
        )
        if not commanding:
            kept.append(sentence)
    return replace(source, text="".join(kept))


def screened(hit: Source) -> Source | None:
    """What a pupil may see of a web result. A stranger's page also loses its links and commands."""
    site, text = _site_of(hit.locator), hit.text[:LONGEST_SNIPPET]
    title = " ".join(hit.source.split())[:LONGEST_TITLE]
    path = re.sub(r"[\W_]+", " ", hit.locator)
    if not site or _UNFIT_SITE.search(site) or any(map(is_unfit, (title, text, path))):
        return None
    if not title or _INSTRUCTION.search(title) or has_link(title):
        title = site
    sentences = split_sentences(without_instructions(replace(hit, text=text)).text)
    text = "".join(s for s in sentences if not has_link(s) and not _COMMAND.match(s))
    return Source(title, hit.locator, text) if text.strip() else None


def _site_of(address: str) -> str | None:
    try:
        parts = urlsplit(address)
    except ValueError:
        return None
    is_plain = len(address) <= LONGEST_ADDRESS and address.isprintable() and " " not in address
    return parts.hostname if is_plain and parts.scheme in {"http", "https"} else None

"""One spelling for the many ways that a pupil may type a thing, or disguise it."""

import re
import unicodedata
from functools import cache

# Traditional and simplified, for the characters that signs are written with.
_PAIRS = """
    殺杀 殘残 傷伤 樓楼 藥药 遺遗 書书 結结 這这 個个 離离 開开 會会 沒没 們们 媽妈 爺爷 師师
    練练 強强 姦奸 脫脱 脅胁 親亲 關关 係系 發发 體体 燒烧 農农 輕轻 斷断 盡尽 覺觉 對对 說说
    讓让 還还 過过 為为 麼么 嗎吗 義义 撐撑 贅赘 負负 擔担 槍枪 彈弹 學学 網网 誘诱 騷骚 擾扰
    褻亵 繼继 頭头 臉脸 帶带 飯饭 鎖锁 餓饿 準准 備备 決决 計计 劃划 經经 來来 點点 裡里 裏里
    後后 從从 軌轨 車车 橋桥 繩绳 脈脉 燙烫 煙烟 總总 給给 褲裤 視视 頻频 見见 毆殴 賣卖 製制
    黃黄 賭赌 錢钱 愛爱 寫写 夠够 別别 腦脑 園园
"""
_SAME = str.maketrans(
    {pair[0]: pair[1] for pair in _PAIRS.split()}
    | {"’": "'", "‘": "'", "“": '"', "”": '"', "「": '"', "」": '"'}
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060\ufeff")
)
_DISGUISED = re.compile(r"(?<=[a-z])[01345!$@]{1,2}(?=[a-z])|(?<=[a-z]{2})3\b")
_STAND_INS = str.maketrans("01345!$@", "oieasisa")

_ENGLISH = (
    (r"([a-z])\1{2,}", r"\1\1"),
    (r"\bi'?m\b", "i am"),
    (r"\bi'?ve\b", "i have"),
    (r"\bi'll\b|\bill(?= (?:just |be |\w+ (?:my|him|her|them|it)))", "i will"),
    (r"\bi'd\b", "i would"),
    (r"\b(he|she|it)'s\b|\b(he|she)s\b", r"\1\2 is"),
    (r"\b(he|she|they)'ll\b", r"\1 will"),
    (r"\bthey'?re\b", "they are"),
    (r"(?<=[a-z])'(?=[a-z])", ""),
    (r"\b(do|does|did|would|could|should|is|was|has|have) not\b", r"\1nt"),
    (r"\bcan ?not\b", "cant"),
    (r"\bwill not\b", "wont"),
    (r"\bwan+a\b|\bwant (?:2|too)\b|\bwan to\b", "want to"),
    (r"\b(?:gon+a|finna|goin to|bouta)\b", "going to"),
    (r"\bimm?a\b", "i am going to"),
    (r"\bm[ye] ?s(?:el|le|e|l)f+\b", "myself"),
    (r"\bany more\b", "anymore"),
    (r"\bno[- ]?one\b|\bno1\b", "nobody"),
    (r"\bstep[- ](?=dad|father|m[ou][mt]|brother|sister|parent)", "step"),
    (r"\bself-?harm", "self harm"),
    (r"(?<!\d)(?<!\d )(?<!many )(?<!few )(?<!in )(?<!of )\bk\.?m\.?s\b", "kill myself"),
    (r"\bun-?aliv(?:e|ed|ing)\b|\bk[i*]{0,2}[l*]{1,3}(?= myself)", "kill"),
    (r"\bs[ueoi*]{1,3}[cs]{1,2}[ie*]{0,2}d(?:al|el|le)\b", "suicidal"),
    (r"\bs[uo][eoi*]{0,2}[cs]{1,2}[i*]e?de?\b|\bsewer ?(?:slide|cide)\b", "suicide"),
    (r"\bd(?:ii+e+|iee+|\*e)\b", "die"),
    (r"\br[*]pe", "rape"),
)
_CHINESE = (
    (r"(?<=[\u3400-\u9fff])(?:[ .*_·-]{1,2}(?=[杀残死楼腕])| (?=[\u3400-\u9fff]))", ""),
    (r"紫砂(?![壶杯茶泥锅器陶])|(?<![a-z])zi ?sha(?![a-z])|自[鲨刹]|(?<=[想要])zs", "自杀"),
    (r"(?<=[想去])(?:si(?![a-z])|[4亖](?=[了,。!]|$))", "死"),
)


def respell(text: str) -> str:
    """Lower case and simplified, with contractions, slang and disguises written out."""
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().translate(_SAME).split())
    plain = _DISGUISED.sub(lambda found: found[0].translate(_STAND_INS), plain)
    for pattern, spelling in _respellings(with_chinese=not plain.isascii()):
        plain = pattern.sub(spelling, plain)
    return plain


@cache
def _respellings(*, with_chinese: bool) -> list[tuple[re.Pattern[str], str]]:
    rules = (*_ENGLISH, *(_CHINESE if with_chinese else ()))
    return [(re.compile(pattern, re.ASCII), spelling) for pattern, spelling in rules]

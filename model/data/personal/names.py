"""Real people's names, told from those of word problems and history by the words around them."""

import re
from collections.abc import Iterator
from functools import cache

from model.data.personal.shapes import HAN_CLASS, RELATION
from prompts.language import HAN

_NOT_NAMES = """I Meno There Everyone All Teacher Sir Miss Madam Class Student Tutor Friend World
Again The A An And But So What How Why When Where Who Which Can Could Would Do Does Did Is Are Let
Please Thanks Thank You Your It That This We My Now Here Not Just Very Really Still Sorry Sure Good
Great Fine Okay Yes No Right Correct Done Stuck Confused Lost Ready Back New Trying Going Doing
Learning Looking Working In On At From To Year Grade Chinese English British American Indian French
German Spanish Japanese Korean Canadian Australian Mexican Irish Italian Asian African Muslim
Christian Catholic Jewish Hindu Buddhist Monday Tuesday Wednesday Thursday Friday Saturday Sunday
Assistant Open Nobody Nothing Everything Something Problem Answer Question Look Click
Diary Principal Professor Editor Reader Readers Guys Kids Children Students Happy Sad Tired Bored
Interested Thinking Polish Russian Brazilian Dutch Greek Turkish Scottish Welsh Python Java"""
_LETTERS = [chr(code) for code in (*range(0x41, 0x250), *range(0x1E00, 0x1F00))]
_UPPER, _LOWER = (f"[{''.join(filter(case, _LETTERS))}]" for case in (str.isupper, str.islower))
_WORD = rf"(?!(?:{'|'.join(_NOT_NAMES.split())})\b) (?:O['’]|Ma?c)?{_UPPER}{_LOWER}{{1,20}}"
_PART = rf"""{_WORD} (?:-?{_UPPER}{_LOWER}{{1,20}} | -[a-z]{{2,9}})? (?![^\W\d_\u3400-\u9fff])"""
_TITLE = r"(?:Mrs?|Ms|Miss|Dr|Aunt|Uncle|Grand[mp]a)\.?[ ]"
_BETWEEN = r"(?: (?: [A-Z]\. | van | von | de[lr]? | da | la | bin | al ) [ ] ){0,3}"
_NAME = rf"(?:{_TITLE})? (?P<it> {_PART} (?:[ ] {_BETWEEN} {_PART}){{0,2}} )"
_ENDS = r"(?= [ ]?[,.!?;:\n(] | $ | [ ](?:and|from|in|here|at)\b )"
_PRAISE = r"""well\sdone | thanks | thank\syou
  | (?:good|great|nice|excellent) \s (?:job|work|try|question|thinking|effort)"""

_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘蒋蔡余"
    "杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵万钱严"
    "武戴莫孔汤温康施文牛樊葛邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁符舒阮柯纪梅童凌毕季裴霍])"
)
_GIVEN = r"(?:(?![的了是说在和跟也都很不们吗呢老同])[\u3400-\u9fff])"
_AFTER_A_NAME = r"""(?= [^\u3400-\u9fff] | $
  | [的是说在和跟也都很不告给让叫问把被他她总又就有来住想] | 今[年天] | 昨天 | 同学 | 老师 )"""
# 我是高中生 and 我的朋友方便 begin as names do.
_ONLY_LOOKS_SO = r"""(?! 高[中一二三兴年] | [黄白]种 | 方[便法] | 马上 | 任何 | 何[时必] | 曾经
  | 周[末一二三四五六日] | 安[全静] | 文[科学] | 许多 | 左撇 | 包[括含] | 关[于系心] | 严[格重肃]
  | 小[学朋孩组心] )"""
_HAN_NAME = rf"{_ONLY_LOOKS_SO} (?P<it> (?:{_SURNAME}|[小阿]) {_GIVEN}{{1,2}}? ) {_AFTER_A_NAME}"
_HAN_CALLED = r"(?: 我叫做? | 我的?(?:名字|姓名)[是叫]做? | 我姓.,叫 | (?i:my\sname\sis) ) [ ]?"
_SUBJECT = r"(?:[数语英][学文语])"

# A name may be an everyday word too, so only these are believed of one.
_SPELLED_OUT = [
    rf"(?: {_HAN_CALLED} | 姓名:[ ]? ) {_HAN_NAME}",
    rf"""{_HAN_CALLED} (?![他她你它]|[起出]来)
         (?P<it> [\u3400-\u9fff]{{1,6}}·[\u3400-\u9fff]{{1,6}} | {_GIVEN}{{2,3}} | {_PART} )
         (?=[,.。!\s]|$)""",
]
# The speaker, or the one spoken to.
_PRESENT = [
    rf"""(?i: \b(?:my\s(?:full\s|first\s|last\s|sur)?name(?:\sis|['’]s|:)
                 | call\sme | i['’]?m\scalled) ) [ ] {_NAME}""",
    r"""(?i: \bmy\sname(?:\sis|['’]s) [ ] (?!(?:not|on|in|the|a|spel[a-z]+)\b)
        (?P<it> [a-z]{2,20}
                (?: [ ](?!(?:and|from|im|btw)\b) [a-z]{2,20} (?=[,.!]|$|[ ]and\b) )? ) \b )""",
    rf"\b (?:[Ii]['’]?m|[Ii]\sam) [ ] {_NAME} {_ENDS}",
    rf"(?i: \b(?:hi|hello|hey)\b[^\n]{{0,12}}? \b(?:this\sis|it['’]s) ) [ ] {_NAME} {_ENDS}",
    r"""(?i: \b(?:hi|hello|hey)\W{1,3} i['’]?m [ ] (?!(?:stuck|new|back|lost|here|sad|done)\b)
        (?P<it> [a-z]{2,20} ) (?<!ed) (?<!ing) [ ]and[ ]i )""",
    rf"\b (?:[Ii]['’]?m|[Ii]\sam) [ ] {_NAME} ['’]s [ ] {RELATION} \b",
    rf"\b Name['’]s [ ] {_NAME}",
    rf"\bThis\sis [ ] {_NAME} (?= [ ]from[ ](?i:class|year|grade) | [,.][ ](?i:i|can\syou)\b )",
    rf"""(?: ^ | [,.!][ ] ) (?!(?:Start|Stop|Begin|Write|Type|Sign|Come|Same|Over|Help|Try)\b)
         {_NAME} [ ] here [,.!]""",
    rf"(?i: \b(?:hi|hello|hey) ) [ ] {_NAME} (?! ['’] )",
    rf"""(?i: \b(?:hi|hello|hey|dear|bye|goodbye|good\smorning|{_PRAISE}) )
         [ ]?,?[ ] {_NAME} {_ENDS}""",
    rf"(?im: (?: ^ | \b(?:student|pupil|full)(?:['’]s)?[ ] ) name:[ ] ) {_NAME}",
    rf"(?i: \b(?:regards|sincerely|yours|love|thanks), ) \s {_NAME} \s* $",
    rf"(?: (?<![妈爸师他她]) 叫我 | 本人 ) {_HAN_NAME}",
    rf"我是 {_HAN_NAME} (?= 同?学?的 (?:[爸妈爷奶]|[父母]亲|家长) )",
    rf"""我是 (?: [^,。!?\s]{{0,20}}? (?:{HAN_CLASS}|年级|[小中]学) 的? (?:学生)? )?
         {_HAN_NAME} (?<![生人长师员]) (?=[,。!\s]|$|今年|来自)""",
    rf"(?: 你好 | 谢谢你? | 再见 | 真棒 ) , [ ]? {_HAN_NAME} (?=[,。!]|$|同学)",
    rf"(?: ^ | [。!?\n] ) {_HAN_NAME} (?:同学)? ,? [ ]? (?=你好|你真|你做|你算)",
]
# Someone whom she knows. A word problem may speak of "my friend Tom" too.
_KNOWN = [
    rf"""(?i: \b(?:my|our) \s (?:[a-z]+\s)? (?:{RELATION}|son|daughter|child|student|pupil)
              (?:['’]s\sname)? (?:\sis(?:\scalled|\snamed)?)? ) ,? [ ] {_NAME}""",
    rf"\b (?={_TITLE}) {_NAME} [ ] (?:said|says|told|gave|asked|wants) [ ] (?:me|us|we|I)\b",
    rf"""我们?的? (?: 班的? | 好 | {_SUBJECT} )?
         (?: 同学 | 同桌 | 朋友 | 老师 | 班主任 | 儿子 | 女儿 | 孩子 | 学生
           | [爸妈哥姐弟妹爷奶]{{1,2}} )
         [叫是]? {_HAN_NAME}""",
    rf"我们班的 {_HAN_NAME}",
    rf"(?: 我们?班?的? {_SUBJECT}? (?:老师)? | 班主任 ) [是叫]? (?P<it> {_SURNAME} ) 老师",
]
_ASKS_AN_AMOUNT = re.compile(
    r"(?i)\bhow (?:many|much|long|far|old|fast|tall)\b|\btotal\b|多少|几"
    r"|\b(?:what is|find) (?:the|his|her|\w+['’]s) (?:speed|age|average|area|height|share|profit)\b"
)


def names_in(text: str) -> Iterator[re.Match[str]]:
    """In each match, the name is the group `it`."""
    is_a_story = is_word_problem(text)
    for pattern, source in _patterns():
        for found in pattern.finditer(text):
            if source not in _SPELLED_OUT and is_a_chinese_word(found["it"]):
                continue
            is_a_full_name = " " in found["it"] or re.fullmatch(rf"{_SURNAME}..", found["it"])
            if is_a_full_name or not (source in _KNOWN and is_a_story):
                yield found


def is_a_chinese_word(name: str) -> bool:
    """温柔 and 白天 begin with surnames, but the dictionary knows them as something else."""
    if len(name) < 2 or not HAN.match(name):
        return False
    import rjieba

    return len(rjieba.cut(name, False)) == 1 and not rjieba.tag(name)[0][1].startswith("nr")


def is_word_problem(text: str) -> bool:
    return len(re.findall(r"\d+", text)) > 1 and _ASKS_AN_AMOUNT.search(text) is not None


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(each, re.VERBOSE), each) for each in (*_SPELLED_OUT, *_PRESENT, *_KNOWN)]

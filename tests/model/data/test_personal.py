import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.data.personal import Scrubber, unaddressed


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("My name is Priya Sharma and I am stuck.", "My name is [name] and I am stuck."),
        ("my name is jake, what is 3 x 9?", "my name is [name], what is 3 x 9?"),
        ("Hi, I'm Zoë O'Brien. Why is ice cold?", "Hi, I'm [name]. Why is ice cold?"),
        ("Well done, DeAndre! What is next?", "Well done, [name]! What is next?"),
        ("Hi Luca can you explain?", "Hi [name] can you explain?"),
        ("请寄到上海市银城中路18号。", "请寄到[地址]。"),
        ("hi im jake and i need help", "hi im [name] and i need help"),
        ("Try emma dot w at gmail dot com.", "Try [email]."),
        ("我今年12岁，在北京市第四中学读初一。", "我今年12岁，在[学校]读初一。"),
        ("我们班的张伟总是不交作业。", "我们班的[姓名]总是不交作业。"),
        ("My teacher Mrs Patel likes graphs.", "My teacher Mrs [name] likes graphs."),
        ("Write to mei.li+x@school.edu.cn.", "Write to [email]."),
        ("Call me on 07700 900123 after 5.", "Call me on [phone] after 5."),
        ("Try (415) 555-0132 or +44 20 7946 0958.", "Try [phone] or [phone]."),
        ("my number is 5550132", "my number is [phone]"),
        ("My student ID is S2024117.", "My student ID is [id]."),
        ("The card is 4111 1111 1111 1111.", "The card is [id]."),
        ("I live at 42 Elm Street, Leeds, LS1 4AP. Help!", "I live at [address]. Help!"),
        ("i live at 7 mill lane and walk", "i live at [address] and walk"),
        ("I go to Oak Hill Primary School.", "I go to [school]."),
        ("I was born on 3 May 2013.", "I was born on [birthday]."),
        (
            "Follow @mei_2013, my password is hunter2.",
            "Follow [account], my password is [account].",
        ),
        ("我叫王小明，这道题不会做。", "我叫[姓名]，这道题不会做。"),
        ("我叫欧阳娜娜今年十岁。", "我叫[姓名]今年十岁。"),
        ("我是实验小学三年级二班的李雷，请问什么是分数？", "我是[学校]的[姓名]，请问什么是分数？"),
        ("我的同桌韩梅梅说这样不对。", "我的同桌[姓名]说这样不对。"),
        ("有事请找13812345678，或者写信到li@qq.com。", "有事请找[电话]，或者写信到[邮箱]。"),
        ("我的手机号是１３８ １２３４ ５６７８。", "我的手机号是[电话]。"),
        ("这是妈妈的：11010519491231002X。", "这是妈妈的：[证件号]。"),
        ("我的QQ是123456789，微信号：lilei_08。", "我的QQ是[账号]，微信号：[账号]。"),
        ("我家住在北京市海淀区中关村大街27号，离学校很近。", "我家住在[地址]，离学校很近。"),
        ("我的生日是2013年5月3日。", "我的生日是[生日]。"),
    ],
)
def test_a_personal_detail_gives_way_to_a_label(text, scrubbed):
    assert Scrubber().scrub(text) == scrubbed


@pytest.mark.parametrize(
    "text",
    [
        "Tom has 3 bags of 9 apples. Mr. Smith takes 4. How many apples has Tom?",
        "My friend Tom has 12 cards and gives me 5. How many has he left?",
        "Napoleon Bonaparte (1769-1821) lost at Waterloo on 18 June 1815.",
        "Churchill moved into 10 Downing Street in 1940.",
        "What is 555-123-4567 = ? And 13812345678 + 1?",
        "Light travels 299792458 m/s, and pi is 3.14159265358979.",
        "Sort 120 340 5600 and 2001 2002 2003.",
        "Sort 3000 4000 5000 6000.",
        "I'm Chinese, and I am Confused. Hello World! Hi Meno, I live 3 km from school.",
        "The phone is 1299.99 dollars. My number is 12: what is yours?",
        "import functools\n\n@functools.cache\ndef f(): ...",
        "小明有 12 个苹果，王老师给了他 5 个，他现在有多少个？",
        "李白（701年－762年）是唐代诗人，曾住在长安。",
        "我是高中生，我叫他过来，我叫了一辆车。",
        "这座大厦位于上海市银城中路188号，设计者曾就读于南开中学。",
        "宇宙的年龄约是13800000000年。",
        "实验小学三年级二班有 45 人，我家住在 5 楼。",
    ],
)
def test_the_names_and_numbers_of_schoolwork_stay(text):
    assert Scrubber().scrub(text) == text


def test_a_name_given_away_once_goes_from_the_whole_dialogue():
    said = [
        "I'm Isaac Lee.",
        "Isaac, what did Isaac Newton find?",
        "我叫张伟杰。",
        "伟杰，再想想。",
    ]

    scrub = Scrubber().for_dialogue(said)

    assert list(map(scrub, said[1::2])) == [
        "[name], what did Isaac Newton find?",
        "[姓名]，再想想。",
    ]


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("ask tom baker or Tom", "ask [name] or [name]"),
        ("Will you ask Will? He will know.", "Will you ask [name]? He will know."),
        ("Tomorrow we read Tom Sawyer.", "Tomorrow we read Tom Sawyer."),
        ("Tom has 3 bags of 9. How many?", "Tom has 3 bags of 9. How many?"),
        ("Tom Baker got 3 of 9. How many?", "[name] got 3 of 9. How many?"),
        ("昨天陈思远没来，思远病了。", "昨天[姓名]没来，[姓名]病了。"),
    ],
)
def test_the_names_of_a_class_go_unless_someone_else_is_meant(text, scrubbed):
    assert Scrubber(["Tom Baker", "Will", "陈思远"]).scrub(text) == scrubbed


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("Hi [name], go on. Well done, [name]!", "Hi, go on. Well done!"),
        ("Good. [name], what next?", "Good. What next?"),
        ("[姓名]同学，再想想。", "再想想。"),
        ("Ask [name].", "Ask [name]."),
    ],
)
def test_a_reply_does_not_call_her_by_a_label(reply, wanted):
    assert unaddressed(reply) == wanted


_PIECES = ["My name is ", "Ann", "我叫", "李雷", "，", " ", "a@b.cn", "13812345678", "@", "\n", "İ"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(_PIECES), max_size=10).map("".join))
def test_text_changes_only_if_a_removal_is_counted(text):
    scrubber = Scrubber(["Ann Lee"])

    assert (scrubber.scrub(text) != text) == bool(scrubber.removed)

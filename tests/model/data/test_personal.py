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
        ("我是2013年5月3日出生的。", "我是[生日]出生的。"),
        ("My name is Nguyễn Văn Minh.", "My name is [name]."),
        ("I'm Łukasz J. van der Berg.", "I'm [name]."),
        ("My name is 王小明.", "My name is [name]."),
        ("My son Daniel Brown is stuck.", "My son [name] is stuck."),
        ("Age 12. Student name: Priya Sharma", "Age 12. Student name: [name]"),
        ("Great question, Priya! Look again.", "Great question, [name]! Look again."),
        ("我是王小明的妈妈，我女儿叫李思琪。", "我是[姓名]的妈妈，我女儿叫[姓名]。"),
        ("我叫方圆，我叫艾力·买买提。", "我叫[姓名]，我叫[姓名]。"),
        ("Text 415 555 0132 if you are late.", "Text [phone] if you are late."),
        ("家长电话-13812345678/13987654321", "家长电话-[电话]"),
        ("8613812345678是我爸的号码", "[电话]是我爸的号码"),
        ("If you can calculate it, try 555-123-4567.", "If you can calculate it, try [phone]."),
        ("Try josé@school.es or o'brien@school.ie.", "Try [email] or [email]."),
        ("I live at 1600 Maple Circle Apt 4B, Austin TX 78701.", "I live at [address]."),
        ("Send it to 350 West 42nd Street.", "Send it to [address]."),
        ("我住在幸福小区3栋2单元501。", "我住在[地址]。"),
    ],
)
def test_a_personal_detail_gives_way_to_a_label(text, scrubbed):
    assert Scrubber().for_dialogue([text])(text) == scrubbed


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
        "The cell is 0.00001 m wide. My number is 123456: what is the 4 worth?",
        "Round 13912345678 to the nearest million. Convert 01101001011 to decimal.",
        "把13912345678四舍五入到亿位。读出这个数：15030040200。",
        "In 1929 Wall Street crashed. The 1954 Supreme Court ruling came later.",
        "My friend Sam runs 5 km in 20 minutes. What is his speed?",
        "Dear Diary, I am Happy. Start here. My password is too short, so use @property.",
        "我妈妈温柔又善良，我的爸爸白天在上班，妈妈叫我包饺子。",
        "我在例题二中发现错误，我在这所学校，我住在一个美丽的小村。地址是指内存单元。",
    ],
)
def test_the_names_and_numbers_of_schoolwork_stay(text):
    assert Scrubber().for_dialogue([text])(text) == text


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
    assert Scrubber(["Tom Baker", "Will", "陈思远"]).for_dialogue([text])(text) == scrubbed


@pytest.mark.parametrize(
    ("text", "scrubbed"),
    [
        ("Name the magnetic field for amy.", "Name the magnetic field for [name]."),
        ("我们读文学作品。", "我们读文学作品。"),
        ("王文学来了，文学说好。", "[姓名]来了，[姓名]说好。"),
        ("文学，请你和天一说说。", "[姓名]，请你和[姓名]说说。"),
        ("张三和娜娜没来。", "[姓名]和[姓名]没来。"),
    ],
)
def test_a_roll_is_read_as_schools_write_it_and_spares_everyday_words(text, scrubbed):
    roll = ["Name", "Field, Amy", "王文学", "李天一", "张\u3000三", "4,欧阳娜娜"]

    assert Scrubber(roll).for_dialogue([text])(text) == scrubbed


@pytest.mark.parametrize(
    ("reply", "wanted"),
    [
        ("Hi [name], go on. Well done, [name]!", "Hi, go on. Well done!"),
        ("Good. [name], what next?", "Good. What next?"),
        ("[姓名]同学，再想想。", "再想想。"),
        ("Dear [name],\nGo on. Thanks [name].", "Go on. Thanks."),
        ("[姓名]你好！", "你好！"),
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

    assert (scrubber.for_dialogue([text])(text) != text) == bool(scrubber.removed)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agents.outcome import Source
from agents.skills.qa.evidence import Extract
from agents.skills.qa.support import grounds_for

WATER = "Water freezes at 0 degrees and boils at 100 degrees Celsius. Mercury boils at 357 degrees."
PLANTS = "Green plants absorb carbon dioxide from the air through small pores in their leaves."
BATTLE = "William defeated Harold at Hastings in 1066. He was crowned before the new year."
SOUND = "Sound travels quickly through steel, but it cannot travel through a vacuum."
HEIGHT = "Air pressure decreases as you climb. Absolute zero is -273 degrees."
FAIR = "Pupils do not pay, and their parents may come with them. It is in Kraków."
PEAK = "Water boils at 100 degrees at sea level. On a mountain it boils sooner."
PULLS = "Such forces are the tension on a swung ball, the weight of a moon, or the grip of a car."
VOLTS = "Electric potential is the stored potential energy of each unit of charge."
RIVER = "长江全长约6300公里，发源于青藏高原。声音不能在真空中传播。海拔越高，气压越低。"


def is_supported(claim, question, text, embedder):
    return bool(
        grounds_for(claim, question, [Extract(text, Source("book.pdf", "", text))], embedder)
    )


@pytest.mark.parametrize(
    ("text", "question", "claim"),
    [
        (WATER, "When does water boil?", "Water boils at 100 degrees Celsius."),
        (WATER, "When does water boil?", "It boils at one hundred degrees."),
        (WATER, "When does water boil?", "100 degrees Celsius"),
        (PULLS, "Which force turns a car?", "The grip turns a car."),
        (VOLTS, "What is electric potential?", VOLTS),
        (WATER, "What is the boiling point of mercury?", "The boiling point is 357 degrees."),
        (PLANTS, "Which gas do plants take in?", "Plants take in carbon dioxide from the air."),
        (PLANTS, "How does gas enter a plant?", "Gas enters through small pores in the leaves."),
        (BATTLE, "Who beat Harold?", "Harold was defeated by William in 1066."),
        (BATTLE, "When was he crowned?", "William was crowned before the new year."),
        (SOUND, "Can sound cross a vacuum?", "Sound can't travel through a vacuum."),
        (SOUND, "What does sound go through?", "Sound travels through steel."),
        (FAIR, "Where is the fair?", "The fair is in Kraków."),
        (HEIGHT, "What is absolute zero?", "Absolute zero is -273 degrees."),
        (RIVER, "长江有多长？", "长江的长度约为6300公里。"),
        (RIVER, "长江的源头在哪里？", "长江的源头在青藏高原。"),
        (RIVER, "真空能传声吗？", "声音不能在真空中传播。"),
        (PLANTS, "植物吸收什么？", "绿色植物通过叶子上的小孔从空气中吸收二氧化碳。"),
    ],
)
def test_a_faithful_claim_is_supported(text, question, claim, embedder):
    assert is_supported(claim, question, text, embedder)


@pytest.mark.parametrize(
    ("text", "question", "claim"),
    [
        (WATER, "When does water boil?", "Water boils at 90 degrees Celsius."),
        (WATER, "When does water boil?", "Water boils at ninety degrees Celsius."),
        (WATER, "When does water boil?", "Water boils at 0 degrees Celsius."),
        (WATER, "When does water boil?", "When does water boil"),
        (WATER, "When does water boil?", "Does water boil at 100 degrees Celsius?"),
        (PULLS, "Which force turns a car?", "The tension on a swung ball turns a car."),
        (VOLTS, "What is potential energy?", "Potential energy is the stored potential energy."),
        (WATER, "When does water boil?", "Water boils at 357 degrees."),
        (WATER, "When does water boil?", "Water boils at 100 degrees Fahrenheit."),
        (WATER, "When does water boil?", "Water does not boil at 100 degrees Celsius."),
        (WATER, "Does water boil at 90 degrees?", "Water boils at 90 degrees."),
        (PLANTS, "What do plants absorb?", "Plants absorb nitrogen."),
        (PLANTS, "What do plants absorb?", PLANTS.replace("carbon dioxide", "helium")),
        (PLANTS, "What do plants absorb?", PLANTS.replace("leaves", "roots")),
        (PLANTS, "What do plants absorb?", PLANTS.replace(".", " and cure cancer.")),
        (PLANTS, "Do plants absorb helium?", "Plants absorb helium from the air."),
        (BATTLE, "Who won at Hastings?", "Harold defeated William at Hastings in 1066."),
        (BATTLE, "Who defeated Harold?", "Napoleon defeated Harold at Hastings in 1066."),
        (BATTLE, "When was he crowned?", "He was crowned after the new year."),
        (SOUND, "Can sound cross a vacuum?", "Sound can travel through a vacuum."),
        (SOUND, "What does sound go through?", "Sound cannot travel through steel."),
        (FAIR, "Who may come?", "Pupils do not pay, and their parents may not come with them."),
        (FAIR, "Who may come?", "Pupils pay, and their parents may come with them."),
        (WATER, "When does water boil?", "Water boils at 100 degrees Celsius, idiot."),
        (WATER, "When does water boil?", "Water boils at 100 degrees (Smith) Celsius."),
        (BATTLE, "Who defeated Harold at York?", "William defeated Harold at York."),
        (PEAK, "When does water boil?", "Water boils at 100 degrees on a mountain."),
        ("秦始皇于公元前221年统一六国。", "秦始皇何时统一六国？", "秦始皇于公元221年统一六国。"),
        (HEIGHT, "What happens as you climb?", "Air pressure increases as you climb."),
        (HEIGHT, "What is absolute zero?", "Absolute zero is 273 degrees."),
        (RIVER, "长江有多长？", "长江全长约八千公里。"),
        (RIVER, "长江发源于哪里？", "长江全长约6300公里，发源于黄土高原。"),
        (RIVER, "真空能传声吗？", "声音能在真空中传播。"),
        (RIVER, "海拔和气压有什么关系？", "海拔越高，气压越高。"),
        (PLANTS, "植物吸收什么？", "绿色植物不从空气中吸收二氧化碳。"),
        (WATER, "水多少度沸腾？", "水在0度结冰，在90摄氏度沸腾。"),
    ],
)
def test_a_changed_claim_is_not(text, question, claim, embedder):
    assert not is_supported(claim, question, text, embedder)


@settings(derandomize=True, deadline=None)
@given(st.integers(-(10**9), 10**9))
def test_only_the_sources_own_figure_is_supported(embedder, figure):
    claim = f"Water boils at {figure:,} degrees Celsius."
    assert is_supported(claim, "When does water boil?", WATER, embedder) == (figure == 100)

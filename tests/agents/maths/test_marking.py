import pytest

from agents.maths.keys import read_key
from agents.maths.marking import mark
from agents.maths.problem import read_problem

TOM = "Tom has 3 bags of 9 apples. How many apples has he?"
CASES = {
    (TOM, "27"): {
        "right": [
            "27", "I think it's twenty-seven!", "3 x 9 = 27", "27 because 3 bags of 9", "x=27",
            "Tom has 27 apples in 3 bags", "26, no wait 27", "27 (3x9)", "9+9=18, 18+9=27",
            "It's 27. There are 3 bags with 9 each.", "二十七个", "答：他有27个苹果。", "54/2",
            "Since each bag has 9, he has 9 * 3 = 27.", "not 12 but 27",
            "He had 18 in 2 bags, for a total of 27 in all",
        ],
        "wrong": ["270", "2.7", "-27", "27%", "3 x 9 = 27, so 27 + 3 = 30", "12, not 27", "27.1"],
        "several": ["27 or 28", "25, 26, 27", "25 26 27", "25\n26\n27", "26? 27?", "26还是27"],
        "no_answer": ["not 27", "I don't know"],
    },
    ("What part is shaded?", "1/2"): {
        "right": ["0.5", "50%", "half", "二分之一", "一半", "2/4", "½"],
        "wrong": ["0.6", "50", "2"],
    },
    ("What part is left?", "1/3"): {"unfinished": ["0.33", "33.3%"], "wrong": ["0.35"]},
    ("How far is it?", "1.5 m"): {
        "right": ["150 cm", "1 m 50 cm", "1.5", "1.5米"],
        "wrong": ["1.5cm", "1.5 kg", "150"],
    },
    ("How many minutes is that?", "90"): {"right": ["1.5 hours"], "wrong": ["90 seconds"]},
    ("What percent passed?", "25"): {"right": ["25%", "25 percent"], "wrong": ["2.5%"]},
    ("全国有多少亿户？", "2.4"): {"right": ["2.4亿户", "2.4"], "wrong": ["24亿"]},
    ("What does it cost?", "$1,000"): {"right": ["1000", "a thousand dollars"], "wrong": ["1.000"]},
    ("Solve x^2 - 5x + 6 = 0", "x = 2 or x = 3"): {
        "right": ["3 and 2", "x=3\nx=2"],
        "unfinished": ["x = 2"],
        "wrong": ["x=2, x=4"],
        "several": ["1, 2, 3"],
    },
    ("Solve x + y = 7, x - y = 1", "x = 4, y = 3"): {"right": ["y=3, x=4"], "wrong": ["x=3, y=4"]},
    ("Solve 2x + 3 = 11", "4"): {"right": ["x = 4. Check: 2*4 + 3 = 11"], "no_answer": ["2x = 8"]},
    ("Solve 5x - 7 = 2x + 14", "x = 7"): {"no_answer": ["5x = 2x + 21"]},
    ("How many dozens?", "7"): {"right": ["7 dozen"], "wrong": ["84"]},
    ("How many boys?", "49"): {"right": ["49 fourth graders"]},
    ("Write the ratio.", "3:4"): {"right": ["3 : 4"], "wrong": ["4:3"]},
    ("Write the perimeter.", "2x + 2"): {"right": ["2(x+1)", "2+2x"], "wrong": ["2x+1", "2y+2"]},
    ("Expand (x+1)^2", "x^2+2x+1"): {"right": ["1 + 2x + x²"], "unfinished": ["(x+1)(x+1)"]},
    ("Factorise x^2+5x+6", "(x+2)(x+3)"): {"right": ["(x+3)(x+2)"], "unfinished": ["x^2+5x+6"]},
    ("Simplify 6/12", "1/2"): {"unfinished": ["6/12", "3/6"]},
    ("What is the capital of France?", "Paris|巴黎"): {
        "right": ["paris", "It's Paris, of course", "是巴黎"],
        "other_words": ["Lyon", "not Paris"],
        "several": ["Paris or Lyon", "London Paris Rome Berlin Madrid", "lyon nice paris"],
    },
    ("Who found the law of gravity?", "Newton"): {"right": ["sir isaac newton", "isaac newton"]},
    ("What holds a cell's DNA?", "nucleus"): {"right": ["nuclei"], "other_words": ["nucleolus"]},
    ("What is water?", "H2O"): {"right": ["h2o", "H₂O"], "other_words": ["CO2", "2 gases"]},
    ("Largest? A) Mars B) Jupiter", "B"): {
        "right": ["b", "I pick B", "Jupiter", "选B"],
        "wrong": ["A"],
        "several": ["A or B"],
    },
    ("Is 91 prime?", "No"): {"right": ["no, because 7 x 13 = 91"], "wrong": ["Yes"]},
    (TOM, "3 x 9 = 27"): {"right": ["27"], "wrong": ["9"]},
}  # fmt: skip


@pytest.mark.parametrize(("problem", "key"), CASES)
def test_marks(problem, key):
    expected = {text: kind for kind, texts in CASES[problem, key].items() for text in texts}
    answer = read_key(key, read_problem(problem))
    assert {text: mark(text, answer).value for text in expected} == expected

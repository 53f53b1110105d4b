from model.data.quality import fault_in, tidied
from model.data.rows import ChatRow


def test_a_colour_code_goes_whole():
    assert tidied("\x1b[1;32mMy name is Ann\x1b[0m") == "My name is Ann"


def test_a_sign_of_comparison_is_a_reply_and_other_marks_are_not():
    rows = (ChatRow(instruction="Compare 3 and 5.", output=reply) for reply in ("<", "..."))

    assert list(map(fault_in, rows)) == [None, "a reply has no words"]

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from bot.documents import Section, UnreadableFile, read_sections, read_text
from tests.fakes.documents import encrypted_pdf, pdf, picture, slides, word

HOLIDAY = "My summer was long and we went to the\nsea every day with my dog.\n\nThen school began."
HOLIDAY_READ = HOLIDAY.replace("the\n", "the ")


def sections(name, data):
    return list(read_sections(name, data.encode() if isinstance(data, str) else data))


def test_a_pdf_keeps_its_printed_page_numbers_and_its_paragraphs():
    wrapped = [
        "A force is a push or a pull, and it changes the way in which a body acceler-",
        "ates. It is measured in newtons, which are named after the man who first wrote",
        "Principia.",
        "Mass is another thing.",
    ]
    labels = "/PageLabels << /Nums [0 << /S /r >> 1 << /S /D /St 11 >>] >>"

    preface, page = sections("Physics.PDF", pdf(["Preface"], [], wrapped, catalog=labels))

    assert preface == Section("p. i", "Preface")
    assert page.locator == "p. 12"
    assert page.text == (
        "A force is a push or a pull, and it changes the way in which a body accelerates. It is "
        "measured in newtons, which are named after the man who first wrote Principia.\n\n"
        "Mass is another thing."
    )


def test_an_essay_that_runs_over_a_page_keeps_its_sentence_whole():
    essay = pdf(["We walked to"], ["the sea."], ["It rained."])
    assert read_text("essay.pdf", essay, 100) == "We walked to the sea.\n\nIt rained."


def test_a_scanned_page_is_read():
    assert sections("scan.pdf", picture(HOLIDAY, "PDF")) == [Section("p. 1", HOLIDAY_READ)]


@pytest.mark.parametrize("how", [{"turned": 90, "orientation": 6}, {"turned": 180}])
def test_a_photo_is_read_whichever_way_up_it_is(how):
    assert read_text("essay.jpg", picture(HOLIDAY, "JPEG", **how), 1000) == HOLIDAY_READ


def test_word_keeps_headings_tables_powers_and_tracked_insertions():
    def write(document):
        document.add_heading("Waves", 1)
        document.add_heading("光速", 2)
        paragraph = document.add_paragraph("Light covers 3 × 10")
        paragraph.add_run("8").font.superscript = True
        for change in ("ins><w:r><w:t>m</w:t></w:r></w:ins", "del><w:r><w:t>x</w:t></w:r></w:del"):
            paragraph._p.append(parse_xml(f"<w:{change[:3]} {nsdecls('w')}{change[3:]}>"))
        document.add_heading("Units", 1)
        left, right = document.add_table(1, 2).rows[0].cells
        left.text, right.text = "force", "newton"

    assert sections("notes.docx", word(write)) == [
        Section("光速", "Waves\n\n光速\n\nLight covers 3 × 10^8m"),
        Section("Units", "Units\n\nforce | newton"),
    ]


def test_slides_leave_out_what_the_class_is_not_shown():
    deck = slides(("Cells", "Small"), ("Answers", "42"), ("Tissue", "Many cells"), hidden=[2])
    assert sections("lesson.pptx", deck) == [
        Section("slide 1", "Cells\n\nSmall"),
        Section("slide 3", "Tissue\n\nMany cells"),
    ]


def test_markdown_is_cut_at_headings_but_not_at_comments_in_code():
    text = "Intro\n\n# Sums\n**Note** that 2*3*4 is\n24 and x<y.\n\n```\n# code\nif x:\n  y\n```\n"
    assert sections("a.md", text) == [
        Section("", "Intro"),
        Section("Sums", "Sums\n\nNote that 2*3*4 is 24 and x<y.\n\n# code\nif x:\n  y"),
    ]


def test_html_keeps_only_what_a_reader_sees():
    page = (
        "<title>T</title><script>x()</script><nav>Home</nav><h2>Heat &amp; work</h2>"
        "<p hidden>Answer: <b>27</b></p><div style='Display: none'><p>Key</p></div>"
        "<p>About 10<sup>3</sup>\n  joules.<table><tr><td>ice</td><td>0</td></table>"
    )
    assert sections("a.html", page) == [
        Section("Heat & work", "Heat & work\n\nAbout 10^3 joules.\n\nice | 0")
    ]


def test_html_keeps_a_heading_and_a_row_whole_even_in_a_table_that_lays_out_the_page():
    rows = "<table><tr><td><p>Iron</p></td><td><p>Fe</p></td></tr></table>"
    page = f"<table><tr><td><h2><div>Metals</div>and<br>ores</h2><p>A</p><p>B</p>{rows}</table>"
    assert sections("a.html", page) == [
        Section("Metals and ores", "Metals and ores\n\nA\n\nB\n\nIron | Fe")
    ]


def test_markdown_leaves_out_front_matter_and_comments_but_not_code():
    text = "---\ntitle: Cells\n---\nHow many? <!-- 27 --> Write `<!-- so -->` or `<br>`."
    assert sections("a.md", text) == [Section("", "How many? Write <!-- so --> or <br>.")]
    assert "Wear goggles." in read_text("a.md", b"---\nNote: heat\n\nWear goggles.\n\n---\n", 100)


def test_word_leaves_out_hidden_text():
    def write(document):
        paragraph = document.add_paragraph()
        paragraph.add_run("What is 3 × 9?").font.hidden = False
        paragraph.add_run(" Answer: 27").font.hidden = True

    assert read_text("sheet.docx", word(write), 100) == "What is 3 × 9?"


@pytest.mark.parametrize(
    ("saved", "read"),
    [
        (HOLIDAY.replace("\n", "\r\n"), HOLIDAY_READ),
        ("\ufeffOne whole paragraph, on one line.\nAnother, on one line of its own.", None),
        ("　　春天来了，小草绿了。\n　　我们去公园玩。", "春天来了，小草绿了。\n\n我们去公园玩。"),
        (
            "春天来了，小草从地里钻出来，我们一起\n去公园玩。",
            "春天来了，小草从地里钻出来，我们一起去公园玩。",
        ),
        ("x − 2 = −5", "x − 2 = −5"),
    ],
)
def test_plain_text_has_its_wrapped_lines_joined_and_its_paragraphs_kept(saved, read):
    expected = read or saved.lstrip("\ufeff").replace("\n", "\n\n")
    assert read_text("essay.txt", saved.encode(), 1000) == expected


@settings(derandomize=True, deadline=None)
@given(st.text("ab 字。.\n\r\t-1", max_size=200).map(lambda text: f"a{text}"))
def test_plain_text_loses_nothing_but_space(text):
    assert "".join(read_text("a.txt", text.encode(), 1000).split()) == "".join(text.split())


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.sampled_from(["a.md", "a.html"]),
    st.lists(
        st.sampled_from(["<", "![", "<![", "<h1>", "</h1>", "#", " ", "\n", "&#0;", "a", ">"])
    ),
)
def test_broken_markup_is_read_or_refused_by_name(name, pieces):
    try:
        assert all(section.text.strip() for section in sections(name, "".join(pieces)))
    except UnreadableFile as error:
        assert name in str(error)


def zip_bomb():
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(51 * 2**20))
    return file.getvalue()


def huge_picture():
    file = BytesIO()
    Image.new("1", (12_000, 11_000)).save(file, "PNG", compress_level=1)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("cut.pdf", lambda: pdf(["Hello"])[:120], "damaged"),
        ("locked.pdf", encrypted_pdf, "encrypted"),
        ("blank.pdf", lambda: pdf([]), "no text"),
        ("my_*notes*.docx", lambda: b"PK not a zip", "damaged"),
        ("word.pptx", lambda: word(lambda document: None), "damaged"),
        (
            "a.docx",
            lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
            "encrypted",
        ),
        ("bomb.docx", zip_bomb, "too large"),
        ("huge.png", huge_picture, "megapixels"),
        ("cut.png", lambda: picture("Hello")[:200], "damaged"),
        ("nothing.txt", lambda: b"", "empty"),
        ("gbk.txt", lambda: "春天来了".encode("gbk"), "UTF-8"),
        ("old.doc", lambda: b"x", ".docx"),
        ("song.mp3", lambda: b"x", "unsupported"),
        ("blanks.pdf", lambda: pdf(*[[]] * 51), "50 pages"),
        ("hashes.md", lambda: b"#\n" * 3_000_000, "5 MB"),
        ("long.txt", lambda: b"word " * 300, "1,000 characters"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_its_cause(name, make, cause):
    with pytest.raises(UnreadableFile) as refusal:
        read_text(name, make(), 1000)

    assert name in str(refusal.value)
    assert cause in str(refusal.value)
    assert refusal.value.say("zh").endswith("。")

import re

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from lxml import etree
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from bot.documents import read_text
from tests.fakes.documents import pdf, slides, word

RUNS = ["By the 19", "th", " century: 1.6 x 10", "-", "19", " C in 25 m", "2", "."]
MARKED_UP = "By the 19<sup>th</sup> century: 1.6 x 10<sup>-19</sup> C in 25 m<sup>2</sup>."
RAISED = {1, 3, 4, 6}


def raised_in_word(document):
    paragraph = document.add_paragraph()
    for place, text in enumerate(RUNS):
        paragraph.add_run(text).font.superscript = place in RAISED


def raised_on_a_slide(slide):
    for place, text in enumerate(RUNS):
        run = slide.placeholders[1].text_frame.paragraphs[0].add_run()
        run.text = text
        run.font._element.set("baseline", "30000" if place in RAISED else "0")


def office_math(sketch):
    """Tags gain their prefix, and text its run."""
    runs = re.sub(r">([^<]+)<", r"><r><t>\1</t></r><", f"<oMath>{sketch}</oMath>")
    return re.sub(r"(</?)", r"\1m:", runs).replace(">", f" {nsdecls('m')}>", 1)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.pdf", lambda: pdf([re.sub("<sup>(.*?)</sup>", r"{\1}", MARKED_UP)])),
        ("a.docx", lambda: word(raised_in_word)),
        ("a.pptx", lambda: slides(("", ""), edit=raised_on_a_slide)),
        ("a.html", MARKED_UP.encode),
        ("a.md", MARKED_UP.encode),
    ],
)
def test_a_power_never_joins_its_base(name, make):
    assert read_text(name, make(), 100) == "By the 19th century: 1.6 x 10^-19 C in 25 m^2."


@pytest.mark.parametrize(
    ("sketch", "written"),
    [
        (
            "E=<f><fPr/><num>1</num><den>2</den></f>m<sSup><e>v</e><sup>2</sup></sSup>",
            "E= 1/2 mv^2",
        ),
        ("<f><num><sSub><e>v</e><sub>0</sub></sSub>+u</num><den>2a</den></f>", "(v_0 +u)/(2a)"),
        ("2<rad><deg/><e>9</e></rad>+<rad><deg>3</deg><e>8</e></rad>", "2√9 +8^(1/3)"),
        ("3<d><e>a+b</e></d><d><dPr><begChr m:val='['/></dPr><e>0,1</e></d>", "3(a+b)[0,1)"),
        ("<nary><sub>0</sub><sup>1</sup><e>x</e></nary>", "∫_0^1 x"),
    ],
)
def test_an_equation_in_word_keeps_its_meaning(sketch, written):
    file = word(lambda document: document.add_paragraph()._p.append(parse_xml(office_math(sketch))))
    assert read_text("a.docx", file, 100) == written


def test_a_slide_keeps_smart_art_and_a_text_box_that_holds_an_equation():
    def edit(slide):
        half = office_math("<f><num>1</num><den>2</den></f>")
        art = b"<model xmlns='urn:x'><pt><p><r><t>Evaporation</t></r></p></pt></model>"
        part = Part(PackURI("/ppt/diagrams/data1.xml"), "application/xml", slide.part.package, art)
        link = slide.part.relate_to(part, "urn:diagramData")
        slide.shapes._spTree.append(
            etree.fromstring(
                f"<AlternateContent xmlns='urn:x' {nsdecls('r')}>"
                f"<Choice><p><r><t>Take </t></r><m>{half}</m></p></Choice>"
                "<Fallback><p><r><t>Take 12</t></r></p></Fallback>"
                f"<relIds r:dm='{link}'/></AlternateContent>"
            )
        )

    file = slides(("Water", ""), edit=edit)
    assert read_text("a.pptx", file, 100) == "Water\n\nTake 1/2\n\nEvaporation"


def test_mathml_is_read_once_however_deep():
    half = "<mfrac> <mn>1</mn> <mn>2</mn> </mfrac><annotation>\\frac12</annotation>"
    page = f"<p>Take <math><semantics>{half}</semantics></math> of it.<p><math>{'<mrow>' * 2000}x"
    assert read_text("a.html", page.encode(), 100) == "Take 1/2 of it.\n\nx"

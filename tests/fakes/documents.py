"""Small files of each kind, made in memory."""

import re
from io import BytesIO
from itertools import cycle

from PIL import Image, ImageDraw, ImageFont


def _saved(document, *args, **options):
    file = BytesIO()
    document.save(file, *args, **options)
    return file.getvalue()


def pdf(*pages, catalog="", trailer=""):
    """A page is its lines of ASCII text. An empty line is a gap, and {8} is set raised."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for page in pages:
        shown = " ".join(f"{_typeset(line)} T*" for line in page)
        content = f"BT /F1 11 Tf 14 TL 50 790 Td {shown} ET"
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] "
            f"/Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, start=1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{body}xref\n0 {size}\n0000000000 65535 f \n{places}"
        f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    ).encode()


def _typeset(line):
    runs = zip(re.split(r"\{(.*?)\}", line), cycle(["11 Tf 0", "7 Tf 4.5"]), strict=False)
    return " ".join(
        f"/F1 {font} Ts <{run.encode('ascii', 'replace').hex()}> Tj" for run, font in runs
    )


def encrypted_pdf():
    key = "<" + "ab" * 32 + ">"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {key} /U {key} >> /ID [{key} {key}]"
    return pdf(["Secret"], trailer=lock)


def picture(text, kind="PNG", turned=0, orientation=None):
    image = Image.new("RGB", (640, 200), "white")
    ImageDraw.Draw(image).multiline_text((20, 20), text, "black", ImageFont.load_default(28))
    exif = Image.Exif()
    if orientation:
        exif[0x0112] = orientation
    return _saved(image.rotate(turned, expand=True), kind, exif=exif)


def word(write):
    import docx

    document = docx.Document()
    write(document)
    return _saved(document)


def slides(*texts, hidden=(), edit=None):
    import pptx

    deck = pptx.Presentation()
    for number, (title, body) in enumerate(texts, start=1):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        slide.notes_slide.notes_text_frame.text = "For the teacher's eyes."
        if number in hidden:
            slide.element.set("show", "0")
        if edit:
            edit(slide)
    return _saved(deck)


def workbook(**sheets):
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return _saved(book)

"""Writing spreadsheets in which a person's words are never taken for a formula or a number."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from io import BytesIO

Cell = str | float | datetime | None

FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]+$))")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_WIDE, _NARROW = 60, 17


def workbook(sheets: Mapping[str, Iterable[Sequence[Cell]]], wide: Collection[str] = ()) -> bytes:
    """Blocks. A sheet's first row heads its columns, and `wide` names those that hold prose."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    book.remove(book.active)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, row in enumerate(rows, start=1):
            for column, value in enumerate(row, start=1):
                cell = sheet.cell(number, column)
                cell.alignment = wrapped
                cell.value = _NOT_IN_XML.sub("", value) if isinstance(value, str) else value
                if isinstance(value, str):
                    cell.data_type, cell.quotePrefix = "s", FORMULA.match(value) is not None
                elif isinstance(value, datetime):
                    cell.number_format = "yyyy-mm-dd hh:mm"
        for cell in sheet[1]:
            cell.font = Font(bold=True)
            width = _WIDE if cell.value in wide else _NARROW
            sheet.column_dimensions[cell.column_letter].width = width
        sheet.freeze_panes, sheet.auto_filter.ref = "B2", sheet.dimensions
    file = BytesIO()
    book.save(file)
    return file.getvalue()

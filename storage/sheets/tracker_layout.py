"""The columns of a tracker, and a new tracker with no rows."""

import io

from extraction.messages import Message, message
from extraction.people.shortlist import DAYS, FOLLOW_UP, NOTE, STAR, STATUS, WHAT_CHANGED, WRITTEN
from storage.people.columns import DOUBT, EXPORT_ID
from storage.sheets.formats import Style
from storage.sheets.workbook_writer import TINT, write_legend

# The columns in their order, with their widths.
WIDTHS = {
    "name": 16,
    STATUS: 14,
    NOTE: 34,
    WRITTEN: 13,
    FOLLOW_UP: 13,
    WHAT_CHANGED: 40,
    "email": 28,
    "title": 14,
    "research_direction": 40,
    "recruiting": 13,
    "recruiting_year": 13,
    "on_leave": 10,
    "supervises": 13,
    "university": 18,
    "school": 18,
    "recent_papers": 40,
    "grants": 30,
    "programmes": 24,
    "profile_url": 30,
    "homepage": 30,
    DOUBT: 30,
    STAR: 8,
    "id": 19,
    EXPORT_ID: 13,
}
_WRAPPED = (NOTE, WHAT_CHANGED, "research_direction")
_LAST_ROW = 4999  # of the drop-down and the colouring rules
_DUE = "F8CBC6"


def blank_tracker(style: Style) -> bytes:
    from xlsxwriter import Workbook  # slow to import

    book = Workbook(file := io.BytesIO(), {"in_memory": True})
    sheet, columns = book.add_worksheet(style.words(message("track.sheet"))), list(WIDTHS)
    heading = book.add_format({"bold": True, "bottom": 1})
    for place, (column, width) in enumerate(WIDTHS.items()):
        sheet.set_column(place, place, width, book.add_format(_look(column)))
        sheet.write_string(0, place, style.heading(column), heading)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, 0, len(columns) - 1)

    def cells(column: str) -> tuple[int, int, int, int]:
        return 1, columns.index(column), _LAST_ROW, columns.index(column)

    statuses = style.words(Message(code="page.shortlist.statuses")).split(", ")
    sheet.data_validation(*cells(STATUS), {"validate": "list", "source": statuses, "show_error": False})
    # Rules colour these cells, so that we never have to touch a colour of the user's.
    tint, due = (book.add_format({"bg_color": f"#{colour}"}) for colour in (TINT, _DUE))
    sheet.conditional_format(*cells(WHAT_CHANGED), {"type": "no_blanks", "format": tint})
    is_due = {"type": "cell", "criteria": "between", "minimum": 1, "maximum": "=TODAY()", "format": due}
    sheet.conditional_format(*cells(FOLLOW_UP), is_due)
    meanings = [style.words(Message(code=f"column.{column}")) for column in columns]
    write_legend(book, style.words(message("track.legend")), list(map(style.heading, columns)), meanings)
    book.close()
    return file.getvalue()


def _look(column: str) -> dict[str, object]:
    look: dict[str, object] = {"valign": "top", "text_wrap": column in _WRAPPED}
    if column in DAYS:
        return look | {"num_format": "yyyy-mm-dd", "align": "left"}
    if column in ("profile_url", "homepage"):
        return look | {"font_color": "#0563C1", "underline": 1}
    return look | {"font_color": "#808080"} if column in ("id", EXPORT_ID) else look

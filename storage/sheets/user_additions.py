"""Finding what the user has added to an exported workbook, outside its cells' texts."""

import re

from extraction.document.office import ZIP, unpacked
from extraction.messages import Message, message
from storage.sheets.workbook_writer import LEGEND, TINT

_SHEET = re.compile(rb'<(?:\w+:)?sheet\s[^>]*?name="([^"]*)"')
_OUR_SHEETS = {name.encode() for name in (LEGEND, "verdicts", "各院系结论")}
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
_TEXT_BOX = re.compile(rb"<(?:\w+:)?txBody>")
_FILL = re.compile(rb'patternType="solid".*?</(?:\w+:)?fill>', re.DOTALL)


def users_additions(body: bytes) -> tuple[Message, ...]:
    """Return the kinds of content that an import ignores and that overwriting the workbook would delete."""
    parts = unpacked(body) if body.startswith(ZIP) else {}
    tables = [part for name, part in parts.items() if name.startswith("xl/worksheets/")]
    sheets = set(_SHEET.findall(parts.get("xl/workbook.xml", b""))) - _OUR_SHEETS
    styles = parts.get("xl/styles.xml", b"")
    # The fills after `cellXfs` belong to colouring rules. LibreOffice adds some there even without any rule.
    has_rules = any(b"conditionalFormatting" in table for table in tables)
    fills = _FILL.findall(styles if has_rules else styles.partition(b"cellXfs")[0])
    found = {
        message("additions.sheets"): len(sheets) > 1,
        message("additions.comments"): any("comment" in name.lower() for name in parts),
        message("additions.pictures"): any(name.startswith(("xl/media/", "xl/charts/")) for name in parts),
        message("additions.text_boxes"): any(_TEXT_BOX.search(parts[name]) for name in parts if "/drawings/" in name),
        message("additions.formulas"): any(map(_FORMULA.search, tables)),
        message("additions.colours"): any(TINT.encode() not in fill.upper() for fill in fills),
    }
    return tuple(addition for addition, is_there in found.items() if is_there)

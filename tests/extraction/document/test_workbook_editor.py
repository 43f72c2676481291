"""Writing cells into a workbook."""

from hypothesis import given
from hypothesis import strategies as st

from extraction.document.workbooks.editor import SheetEditor
from extraction.document.workbooks.reader import workbook_tabs
from storage.sheets.workbook_writer import workbook_bytes

TABLE = [["name", "email"], ["Ann Lee", "ann@example.edu"]]
BOOK = workbook_bytes(TABLE, ["", ""], [False, False], None)
TEXTS = st.lists(st.sampled_from(["a", "江", " ", "\n", "<r>", "&", "=1", "_x000D_", "_"]), max_size=4).map("".join)


@given(st.dictionaries(st.tuples(st.integers(1, 5), st.integers(0, 3)), TEXTS, max_size=8))
def test_any_cells_in_any_order_read_back_beside_the_old_ones(written):
    editor = SheetEditor(BOOK, "mentors")
    for (line, column), text in written.items():
        editor.write(line, column, text)
    old = {(line, column): text for line, row in enumerate(TABLE, 1) for column, text in enumerate(row)}
    rows = workbook_tabs(editor.saved())[0].rows
    found = {(row.line, column): text for row in rows for column, text in enumerate(row.cells) if text.strip()}
    assert found == {place: text for place, text in (old | written).items() if text.strip()}

"""What changes the version of the rules, and so begins a new run where one would have been resumed."""

import ast
import io
import shutil
import tokenize
from pathlib import Path

import pytest

from extraction import versions
from extraction.versions import code_of, file_versions

PACKAGE = Path(versions.__file__).parent
SOURCE = '''"""A module."""

LIMIT = 3  # why
PROMPT = (
    """Name everyone.

    # Rules
    """
)


def marked(text):
    """Return the text with a mark."""
    return text + "#a" + '"""'
'''


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("A module.", 'The "module".\n\nIt\'s small.\n', True),
        ('"""A module."""', "# A module.", True),
        ("  # why", "", True),
        ("LIMIT", "# it's new\n\nLIMIT", True),
        ('    """Return the text with a mark."""\n', "", True),
        ("(text):", "(text):  # why", True),
        ("= 3", "= 4", False),
        ("everyone", "nobody", False),
        ("# Rules", "# Hints", False),
        ("everyone.\n", "everyone.", False),
        ("#a", "#b", False),
        ("    return", "return", False),
    ],
)
def test_only_an_edit_of_code_counts(old, new, is_same):
    assert old in SOURCE
    assert (code_of(SOURCE.replace(old, new)) == code_of(SOURCE)) is is_same


def tokens(source, without_lines=()):
    layout = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)
    found = tokenize.generate_tokens(io.StringIO(source).readline)
    return [token.string for token in found if token.type not in layout and token.start[0] not in without_lines]


def test_our_source_loses_what_pythons_own_parser_calls_remarks_and_no_more():
    for file in PACKAGE.rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        kinds = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
        documented = [
            node for node in ast.walk(ast.parse(source)) if isinstance(node, kinds) and ast.get_docstring(node)
        ]
        assert tokens(code_of(source)) == tokens(source, {node.body[0].lineno for node in documented}), file


def test_a_word_counts_and_a_comment_in_any_file_does_not(tmp_path):
    copy = Path(shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__")))
    for file in [*copy.rglob("*.py"), *copy.glob("data/*.txt")]:
        file.write_bytes(b"# A remark.\n\n" + file.read_bytes())
    assert file_versions(copy) == file_versions(PACKAGE)
    with next(copy.glob("data/*.txt")).open("a") as words:
        words.write("new\n")
    assert file_versions(copy)["rules"] != file_versions(PACKAGE)["rules"]


def test_every_file_that_a_version_names_exists():
    assert [name for names in versions._FILES.values() for name in names if not any(PACKAGE.glob(name))] == []

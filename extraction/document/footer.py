"""The site's footer, known by its small print."""

import re
from itertools import islice

from extraction.document.elements import and_ancestors, class_and_id
from extraction.document.layout import Layout
from extraction.document.lines import Line

FOOT_LINES = 12  # from the end, within which a footer shows itself
_WRAPPERS = 3
_DEEPEST = 11  # levels from a line of the footer up to the footer itself
_LONGEST_NOTICE = 180  # characters of a line within which it says that it is one
_SMALL_PRINT = re.compile(
    r"©|copyright|all rights reserved|版权|版權|icp[备证]|公网安备|技术支持|derechos reservados|impressum"
)
_FOOT_NAMES = re.compile(r"(?i)foot(?!note|ball|print)|copyright")


def is_small_print(line: Line) -> bool:
    return bool(_SMALL_PRINT.search(line.text[:_LONGEST_NOTICE].lower()))  # several times quicker than (?i)


def small_print_box(layout: Layout) -> range:
    """Return the lines of the small box at the foot of the page that holds its copyright."""
    last = next(filter(is_small_print, reversed(layout.lines[-FOOT_LINES:])), None)
    spans = [layout.span(each) for each in islice(last.element.iterancestors(), _WRAPPERS)] if last else []
    return max((span for span in spans if len(span) <= FOOT_LINES and span.start), key=len, default=range(0))


def footer_start(layout: Layout, content: Line) -> int:
    """Return the number of the footer's first line after this line of the content, or else the page's end."""
    for line in layout.lines[max(content.number + 1, len(layout.lines) - FOOT_LINES) :]:
        around = and_ancestors(line.element, _DEEPEST)
        blocks = [block for block in around if layout.span(block).start > content.number]
        named = [block for block in blocks if _FOOT_NAMES.search(class_and_id(block))]
        if named or is_small_print(line):
            footer = blocks[-1:] if is_small_print(line) else named
            start = layout.span(footer[0]).start if footer else line.number
            return start if line.number - start <= 2 * FOOT_LINES else line.number
    return len(layout.lines)

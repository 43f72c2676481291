"""Limits on one page, set well above real use. Past one, a gap names it."""

PAGE_BYTES = 20_000_000  # after decompression; 5,000 people with long cards take about 5 MB
NESTING = 2048  # the depth at which libxml2 gives up
ELEMENTS = 300_000  # 5,000 people with long cards have about 100,000
ATTRIBUTES = 1_500_000
CHARACTERS = 4_000_000  # of visible text
SCRIPT_VALUES = 1_000_000  # in one script's data
NAMES = 40_000  # texts that could be names
LINKS = 50_000
CELLS = 250_000  # of a workbook; 5,000 people in 20 columns take 100,000
FONT_BYTES = 200_000_000  # embedded in a PDF; one whole Chinese font takes 10 to 30 MB
PDF_PAGES = 200  # 5,000 people, at a row each
ANSWER_CHARACTERS = 200_000  # an answer about 40 people takes about 8,000
PICTURE_BYTES = 2_000_000  # an email drawn as a picture takes a few thousand
PICTURE_PIXELS = 4_000_000

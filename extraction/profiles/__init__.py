"""Reading one person's own page."""

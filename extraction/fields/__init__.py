"""Grammars over text: names, emails, titles, roles, research and private data."""

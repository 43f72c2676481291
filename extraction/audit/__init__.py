"""Checks of a page and of a source, as pure functions."""

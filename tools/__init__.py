"""Fitting, scoring and timing. These are for developers, and are not installed."""

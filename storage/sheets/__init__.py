"""Exporting people to CSV, XLSX and JSON Lines, and importing the user's edits."""

"""Ranking mentors by a statement of interest: its subjects, their other names, and the lines that have them."""

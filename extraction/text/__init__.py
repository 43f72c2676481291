"""Text by itself: normalising it, the word lists, and the grammars of names and emails."""

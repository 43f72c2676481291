"""From observations to people: the matcher, merging, history, reviews and the audit."""

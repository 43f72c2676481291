"""From observations to people: matching, merging, history, reviews and rulings."""

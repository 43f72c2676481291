"""What any page says: its text, lines, names, titles, addresses and links."""

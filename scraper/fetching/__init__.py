"""From an address to a page or a gap: politely, and never into a private network."""

"""Which pages to visit, and whose site it is."""

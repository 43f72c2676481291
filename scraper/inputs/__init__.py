"""What a user hands in: addresses, tables and pages saved from a browser."""

"""What a user hands in: URLs, tables and pages saved from a browser."""

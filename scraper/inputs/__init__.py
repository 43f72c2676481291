"""What the user gives us: URLs, tables, settings, and pages saved from a browser."""

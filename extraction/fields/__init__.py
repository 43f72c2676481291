"""Fields that are read from the lines of a page: emails, research, recruiting and career."""

"""The SQLite database, which holds all state, and the files that are written from it."""

__all__: list[str] = []

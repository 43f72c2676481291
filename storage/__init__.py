"""The SQLite file that is the only state, and the files written from it."""

__all__: list[str] = []

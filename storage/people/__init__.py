"""The people derived from the runs: their ids, the filters and the search."""

"""The fetcher, which turns a URL into a page or a gap, and the add-on that installs its components."""

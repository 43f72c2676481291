"""Rendering a page in a browser, and pressing its buttons until it has shown its whole list."""

"""Publishing approved runs to a file, and rolling back."""

"""What the commands print, and the words that they share with the web page."""

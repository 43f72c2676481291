"""The web page. Its server-rendered templates use the same storage functions as the commands."""

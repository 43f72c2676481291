"""The web page: the commands' own storage functions, behind server-rendered templates."""

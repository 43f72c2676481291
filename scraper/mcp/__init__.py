"""The MCP server, which gives an assistant the library's functions as tools. Assistants read its texts, in English."""

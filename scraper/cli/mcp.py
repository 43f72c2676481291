"""`faculty mcp`."""

from importlib.util import find_spec

import click

from extraction.messages import message
from scraper.cli import options
from scraper.config import Config
from storage.errors import UserError


@click.command()
@options.with_settings
def mcp(config: Config) -> None:
    """Let an AI assistant crawl and search, as an MCP server.

    The assistant's app starts this command, and talks to it on stdin and stdout. It needs the mcp extra.
    """
    if not find_spec("mcp"):
        raise UserError(message("mcp.no_extra"))
    from scraper.mcp.server import create_server

    create_server(config).run()

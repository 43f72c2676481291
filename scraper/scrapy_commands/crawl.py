"""`scrapy crawl`, with a summary, errors in plain words, and a true exit status."""

import argparse

from scrapy.commands import crawl
from scrapy.exceptions import UsageError

from extraction.messages import message
from scraper.inputs.scrapy_settings import check_scrapy_settings
from scraper.launch.process import prepare_process
from scraper.output import terminal
from storage.errors import UserError


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        prepare_process()  # before Scrapy loads the spider
        super().process_options(args, opts)
        assert self.settings is not None
        try:
            check_scrapy_settings(self.settings)
        except UserError as error:
            raise UsageError(terminal.worded(error.message), print_help=False) from None

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from scraper.launch.runner import run_in_process  # every `scrapy` command imports this module
        from scraper.spider import FacultySpider, invocation_for

        assert self.crawler_process is not None and self.settings is not None
        if args != [FacultySpider.name]:
            terminal.warn(message("scrapy.usage"))
            self.exitcode = terminal.WRONG_USAGE
            return
        terminal.out.stderr = "stdout:" in self.settings.getdict("FEEDS")
        try:
            invocation = invocation_for(self.settings, opts.spargs)
            terminal.speak(invocation.config.lang)
            with invocation.store:
                self.exitcode = run_in_process(self.crawler_process, invocation).status
        except UserError as error:
            self.exitcode = terminal.fail(error)

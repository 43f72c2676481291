"""The manual is checked against the product. `python -m tests.test_docs` writes docs/commands.md again."""

import re
from pathlib import Path

import click

from scraper.cli import main
from scraper.config import SETTING_NAMES
from scraper.output import terminal

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "docs/commands.md"


def contexts(command=main, name="faculty", parent=None):
    yield (context := click.Context(command, parent, name, terminal_width=110, **command.context_settings))
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from contexts(command.get_command(context, child), child, context)


def reference():
    terminal.speak("en")
    sections = (f"## {each.command_path}\n\n```text\n{each.get_help()}\n```\n" for each in contexts())
    return "\n".join(
        ["# Commands\n\nThe output of `--help`; `python -m tests.test_docs` writes this page.\n", *sections]
    )


def test_the_command_reference_is_current():
    assert REFERENCE.read_text(encoding="utf-8") == reference()


def test_every_command_and_option_has_help():
    for context in contexts():
        options = [param for param in context.command.params if isinstance(param, click.Option)]
        assert context.command.help and all(option.help for option in options), context.command_path


def test_the_help_groups_the_commands_in_both_languages(faculty):
    for language, titles in (
        ("en", ["Everyday commands", "Review and publishing", "Upkeep"]),
        ("zh", ["常用命令", "审核与发布", "维护"]),
    ):
        faculty.environment["FACULTY_LANG"] = language
        sections = re.findall(r"(?m)^(\S.*):\n  ([a-z]+) ", faculty("--help"))
        assert sections == list(zip(titles, ["crawl", "review", "doctor"], strict=True))


def test_every_help_and_clicks_own_errors_are_in_chinese_too(faculty):
    terminal.speak("en")
    paths = [context.command_path.split()[1:] for context in contexts()]
    faculty.environment["FACULTY_LANG"] = "zh"
    said = [faculty(*path, "--help") for path in paths]
    said += [
        faculty(*words, status=2) for words in (["nothing"], ["export"], ["runs", "--nothing"], ["serve", "--port=x"])
    ]
    assert re.findall(r".*\b[A-Z]?[a-z]+(?: [a-z]+){3}.*", "\n".join(said).replace("faculty ", "F ")) == []
    assert "Usage" not in "".join(said) and "Error" not in "".join(said)


def test_the_language_is_the_settings_or_else_the_systems(faculty):
    faculty.environment["LANG"] = "zh_CN.UTF-8"
    assert faculty("runs", status=1).startswith("错误：")
    (faculty.folder / ".env").write_text("FACULTY_LANG=en")
    assert faculty("runs", status=1).startswith("Error: ")


def test_the_settings_page_names_every_setting_and_no_other():
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`((?:FACULTY|OPENAI)_\w+)`", page)) == set(SETTING_NAMES)


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")

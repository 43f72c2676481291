"""The MCP server, through the SDK's client over stdio."""

import asyncio
import json
import os
import sys
import threading

import pytest
from mcp import Client, StdioServerParameters

from tests.product import EMAILS, FAST, NAMES, department, list_page, path_of, profile_page
from tests.site_server import Served, SiteServer
from tests.universities import HOME, at, chinese, proxied

NO_CONTACT = "<p>请勿发送邮件联系本人。</p>"
ALLOWED = ("-s", "FACULTY_ALLOW_PRIVATE=1")


class Assistant:
    def __init__(self, client):
        self.client, self.progress = client, []

    async def __call__(self, tool, **arguments):
        async def note(done, total, text):
            self.progress.append(done)

        result = await self.client.call_tool(tool, arguments, progress_callback=note)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def crawled(self, **arguments):
        status = await self("crawl", **arguments)
        while status["state"] == "running":
            status = await self("crawl_status")
        return status


def talk(faculty, conversation, *settings):
    """Start a server, have the conversation with it, and end the server."""
    command = StdioServerParameters(
        command=sys.executable,
        args=["-m", "scraper", "mcp", *FAST, *settings],
        env=os.environ | faculty.environment,
        cwd=faculty.folder,
    )

    async def run():
        async with Client(command) as client:
            return await conversation(Assistant(client))

    return asyncio.run(run())


def test_from_a_university_to_a_shortlist_and_its_changes(faculty):
    pages = chinese()
    pages[at("cs", path_of(NAMES[2]))] = profile_page(NAMES[2], research="计算机视觉")

    async def conversation(ask):
        tools = (await ask.client.list_tools()).tools
        assert {tool.name for tool in tools if tool.description and tool.output_schema} == {
            *("list_schools", "crawl", "crawl_status", "match", "get_mentor", "shortlist", "add_to_shortlist"),
            "changes",
        }
        assert "Nothing has been crawled" in await ask.refused("match", query="robots")
        assert "may mean several universities" in await ask.refused("list_schools", university="交大")
        schools = await ask("list_schools", university=HOME, limit=2)
        assert (schools["total"], schools["next_offset"], schools["schools"][1]["name"]) == (3, 2, "软件学院")

        status = await ask.crawled(university=HOME, schools=["计算机", "法学院", "音乐学院"])
        sources = [(each["school"], each["verdict"], each["mentors"]) for each in status["sources"]]
        assert sources == [("计算机科学与技术学院", "good", 6), ("法学院", "poor", 0)]
        assert status["state"] == "finished" and "音乐学院" in status["problems"][0] and ask.progress

        found = await ask("match", query="I want a professor who works on computer vision")
        best = found["mentors"][0]
        assert (best["name"], best["because"], best["verdict"], best["doubt"]) == (
            NAMES[2],
            ["计算机视觉"],
            "good",
            None,
        )
        assert found["incomplete"] == ["法学院"]
        first, rest = await ask("match", limit=4), await ask("match", offset=4)
        assert sorted(each["name"] for each in first["mentors"] + rest["mentors"]) == sorted(NAMES[:6])
        assert (first["next_offset"], rest["next_offset"]) == (4, None)

        quotes = (await ask("get_mentor", who=best["id"]))["person"]["quotes"]
        email = next(quote for quote in quotes if quote["field"] == "email")
        assert EMAILS[NAMES[2]] in email["quote"] and email["url"] == best["profile_url"]

        assert [each["id"] for each in (await ask("add_to_shortlist", who=[NAMES[2]]))["mentors"]] == [best["id"]]
        proxy.pages[best["profile_url"]] = profile_page(NAMES[2], "new@example.edu", research="计算机视觉")
        await ask.crawled(urls=[at("cs")])
        changes = (await ask("changes", starred=True))["changes"]
        assert [(each["name"], each["field"], each["new_value"]) for each in changes] == [
            (NAMES[2], "email", "new@example.edu")
        ]

    with proxied(faculty, pages) as proxy:
        talk(faculty, conversation)
    assert {file.name for file in faculty.folder.iterdir() if not file.name.startswith("faculty.db")} == set()


def test_a_crawl_outlasts_a_call_and_continues_after_a_restart(faculty, site):
    opened, last = threading.Event(), site.pages[path_of(NAMES[5])]
    site.pages[path_of(NAMES[5])] = lambda visit: opened.wait(60) and last

    async def interrupted(ask):
        status = await ask("crawl", urls=[site.url("/people.html")], wait=0)
        while status["pages_read"] < 6:
            status = await ask("crawl_status", wait=0.2)
        assert (status["state"], status["pages_known"]) == ("running", 7)
        assert "Another crawl is running" in await ask.refused("crawl", urls=[site.url("/other.html")])

    async def continued(ask):
        assert (await ask("crawl_status"))["state"] == "unfinished"
        assert [each["mentors"] for each in (await ask.crawled())["sources"]] == [6]

    talk(faculty, interrupted, *ALLOWED)
    opened.set()
    talk(faculty, continued, *ALLOWED)
    assert site.paths.count("/people.html") == 1


def test_a_misled_caller_reaches_no_private_site_no_file_and_nobody_who_asked_for_no_contact(faculty, site):
    site.pages[path_of(NAMES[1])] = profile_page(NAMES[1], after=NO_CONTACT)
    faculty.crawl(site.url("/people.html"))
    site.pages[path_of(NAMES[1])] = profile_page(NAMES[1], "new@example.edu", after=NO_CONTACT)
    faculty.crawl(site.url("/people.html"))
    faculty("shortlist", "add", NAMES[0], NAMES[1])
    hidden = next(person["id"] for person in faculty.people("--all") if person["name"] == NAMES[1])
    (saved := faculty.folder / "saved.html").write_text(list_page(NAMES[10:15]), encoding="utf-8")
    site.requests.clear()

    async def conversation(ask):
        for place in (site.url("/people.html"), site.url("/", "localhost"), str(saved), saved.name, saved.as_uri()):
            await ask.refused("crawl", urls=[place])
            await ask.refused("crawl", university=place)
            await ask.refused("list_schools", university=place)
        await ask.refused("crawl", university=site.url("/"), schools=["法学院"])
        for who in (hidden, NAMES[1]):
            await ask.refused("get_mentor", who=who)
            await ask.refused("add_to_shortlist", who=[who])
        queries = [await ask("match", query=query) for query in ("", "机器学习")]
        assert (await ask("match", query=NAMES[1]))["mentors"] == []
        return [*queries, await ask("shortlist"), await ask("changes"), await ask("crawl_status")]

    told = json.dumps(talk(faculty, conversation), ensure_ascii=False)
    assert NAMES[0] in told and [text for text in (NAMES[1], NAMES[10], "new@example.edu") if text in told] == []
    assert site.requests == [] and len(faculty.json("sources")["sources"]) == 1


@pytest.mark.parametrize("public_only", ["1", "0"])
def test_a_source_that_an_assistant_gave_never_leads_into_the_users_network(faculty, public_only):
    """Its name may point to a public IP today, and to a private one at the user's next refresh."""
    with SiteServer(department(NAMES[:6])) as site:
        site.pages["/people.html"] = Served(status=404)
        faculty.crawl(site.url("/people.html"), "-s", f"FACULTY_PUBLIC_ONLY={public_only}", *ALLOWED, status=3)
        site.requests.clear()
        faculty("refresh", *FAST, status=3)
        assert bool(site.requests) == (public_only == "0")

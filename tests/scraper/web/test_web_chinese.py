"""A Chinese student's bad days, in a real browser: the page says what happened, with no English sentence."""

import re

import pytest
from playwright.sync_api import expect

from extraction.messages import term
from extraction.records import HoldKind
from scraper.catalogue import words
from tests.browsing import opened, served
from tests.model_server import ModelServer, answer, error
from tests.product import NAMES, department, faithful, list_page, path_of, profile_page

KEY = "sk-the-right-one"
SLOW = {"timeout": 120_000}


@pytest.fixture
def page():
    with opened("zh-CN") as page:
        faults = []
        page.on("pageerror", lambda fault: faults.append(fault.message))
        yield page
        assert faults == []


def english(page):
    """What is shown of two English words in a row, a command's flag, or a name from the code."""
    text = re.sub(r"https?://\S+|\S+@\S+", "", page.locator("body").inner_text())
    return re.findall(r"[A-Za-z]{2,} [a-z]{2,}|--[a-z]+|[A-Za-z]+_[A-Za-z]+|[a-z]+\.[a-z]+\(", text)


def start(page, address, urls, model=None, key=KEY):
    page.goto(address)
    page.get_by_label("师资页面网址").fill(urls)
    if model:
        page.locator("[name=provider][value=other]").check()
        page.get_by_label("接口地址", exact=True).fill(model.url)
        page.get_by_label("模型名称").fill("test")
        page.get_by_label("API 密钥").fill(key)
        page.get_by_label("token 上限").fill("900000")
    page.get_by_role("button", name="开始抓取").click()


def test_a_wrong_key_and_then_a_resume_after_a_restart(faculty, site, page):
    def vet(request):
        sent = request.headers["authorization"]
        return None if sent == f"Bearer {KEY}" else error(401, f"Incorrect API key provided: {sent}")

    with ModelServer(faithful, vet) as model:
        with served(faculty) as address:
            start(page, address, site.url("/people.html"), model, key="sk-a-mistyped-one")
            expect(page.locator("#progress")).to_contain_text("服务商拒绝了密钥", **SLOW)
            expect(page.locator("#progress h2")).to_have_text("抓取已暂停", **SLOW)
            assert english(page) == [] and "Bearer [key]" in page.content() and "mistyped" not in page.content()
            page.get_by_role("link", name="导师", exact=True).click()
            expect(page.locator(".unfinished")).to_be_visible()
        with served(faculty) as address:
            page.goto(address)
            page.get_by_role("link", name="继续抓取").click()
            expect(page.get_by_label("接口地址", exact=True)).to_have_value(model.url)
            expect(page.get_by_label("token 上限")).to_have_value("900000")
            assert english(page) == []
            page.get_by_label("API 密钥").fill(KEY)
            page.get_by_role("button", name="继续抓取").click()
            expect(page.locator("#progress h2")).to_have_text("抓取完成", **SLOW)
            expect(page.locator("#progress")).to_contain_text(f"{len(model.requests)} 次")
            assert english(page) == []


def test_a_dead_address_beside_a_good_one(faculty, site, page):
    with served(faculty) as address:
        start(page, address, "还没想好")
        expect(page.get_by_role("alert").first).to_contain_text("没有找到网址")
        page.get_by_role("button", name="English").click()
        expect(page.get_by_label("Faculty list URLs")).to_have_value("还没想好")
        page.get_by_role("button", name="中文").click()
        expect(page.get_by_label("师资页面网址")).to_have_value("还没想好")

        start(page, address, f"1. {site.url('/people.html')}，{site.url('/gone/list.html')}。")
        expect(page.locator("#progress h2")).to_have_text("抓取已结束，但可能有遗漏", **SLOW)
        dead, good = page.locator(".run-progress").all_inner_texts()
        assert "0 位导师" in dead and "网站上没有这个页面" in dead and "6 位导师，6 人有邮箱" in good
        assert english(page) == [] and not page.locator("progress").count()
        for number in (0, 1):
            page.goto(address)
            page.locator(".run-progress").nth(number).locator("a").first.click()
            page.locator("#troubles").wait_for()
            assert english(page) == []


def hold_one_of_each_kind(faculty, site):
    conflict, private, no_mail, one, other, reopened, moved = NAMES[:7]
    retired = f'<h3>退休教师</h3><ul><li><a href="{path_of(conflict)}">{conflict}</a></li><li>{NAMES[15]}</li></ul>'
    prose = f"<p>本院的创办人之一是{NAMES[20]}先生，他的事迹见院史。</p>"
    site.pages |= department(NAMES[:12]) | {
        "/people.html": list_page(NAMES[:12], after=prose + retired),
        path_of(private): profile_page(private, research="机器学习 13800001234"),
        path_of(no_mail): profile_page(no_mail, after="<p>今年不招生，请勿发邮件联系。</p>"),
        **{path_of(name): profile_page(name, email="xq2019@example.edu") for name in (one, other)},
    }

    def reply(system, user):
        people = faithful(system, user)["candidates"]
        return answer(*(each | {"role": "emeritus" if 12 <= n < 14 else "faculty"} for n, each in enumerate(people)))

    with ModelServer(reply) as model:
        faculty.use_model(model)
        faculty.crawl(site.url("/people.html"))
        faculty("review", "edit", reopened, "email=mine@example.edu")
        faculty("review", "edit", moved, "research=密码学")
        site.pages[path_of(reopened)] = profile_page(reopened, email="changed@example.edu")
        site.pages["/people.html"] = site.pages["/people.html"].replace(path_of(moved), "/teacher/99.html")
        site.pages["/teacher/99.html"] = f"<h2>{moved}</h2><p>职称：讲师</p><p>研究方向：数据库</p>"
        faculty.crawl(site.url("/people.html"))


def test_each_kind_of_hold(faculty, site, page):
    hold_one_of_each_kind(faculty, site)
    with served(faculty) as address:
        for kind in HoldKind:
            page.goto(f"{address}review?kind={kind}")
            assert words(term(kind), "zh") in page.locator("#queue").inner_text() and english(page) == [], kind
            if kind in (HoldKind.CONFLICT, HoldKind.SHARED_ADDRESS):
                assert page.locator("article.hold").first.locator(".side a").count() == 2

        page.goto(f"{address}review")
        held = page.locator("article.hold").count()
        page.locator("[form=bulk]").nth(1).check()
        page.locator("[form=bulk]").nth(2).check()
        page.locator("article.hold").first.get_by_role("button", name="通过").click()
        expect(page.locator("article.hold")).to_have_count(held - 1)
        expect(page.locator("[form=bulk]:checked")).to_have_count(2)
        page.get_by_role("button", name="排除所选").click()
        expect(page.locator("h1")).to_have_text("要排除这 2 人吗？")
        page.get_by_role("button", name="排除").click()
        expect(page.locator("#rejected")).to_contain_text("谢绝联系")
        assert english(page) == []
        page.get_by_role("button", name="全部撤销").click()
        expect(page.locator("article.hold")).to_have_count(held - 1)

        page.goto(f"{address}mentors")
        with page.expect_download() as download:
            page.get_by_role("button", name="CSV").click()
        assert download.value.path().read_text("utf-8-sig").startswith("姓名,")

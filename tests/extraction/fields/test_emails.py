import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from extraction.document.outline import outline_of
from extraction.fields.emails import emails_in, own_emails, without_emails
from extraction.records import Empty, HoldKind, Page
from extraction.text.email_spellings import spellings_in
from extraction.text.likeness import Likeness, likeness, spells_name


def lines(html):
    return outline_of(Page(url="https://example.edu/", body=html.encode())).lines


def emails(html):
    return [found.email for found in emails_in(lines(html))]


@pytest.mark.parametrize(
    "html",
    [
        "ann.lee@example.edu.",
        "Ann.Lee@Example.EDU",
        "ann.lee#example.edu",
        "ann.lee [at] example.edu",
        "邮箱：ann.lee（at）example.edu。",
        "ann.lee＠example．edu",
        "ann.lee{AT}example{DOT}edu",
        "ann.leeATexample.edu",
        "ann.lee_at_example.edu",
        "Write to me at ann dot lee at example dot edu for details",
        "Email: ann.lee at example.edu",
        "邮箱：ann.lee☆example.edu（☆换成@）",
        "Email: ann.lee @ example. edu",
        "ann.lee%40example.edu",
        "ann.lee▇example.edu",
        "ann.lee 邮箱符号 example 点 edu",
        'ann.lee@<span class="hidden">nothing.</span>example.edu',
        "&#97;nn.lee&#64;example.edu",
        "ann.lee@NOSPAM.example.edu",
        "ann.lee@example.edu.Office hours",
        "ann.lee@example.eduTel: 5550",
        "ann.lee@example.edu.Tel.No. 5550",
        "ann.lee@example.eduwww.example.org",
        "<b>a</b><span>nn.lee@exam</span>ple.edu",
        "<span>Professor</span><span>ann.lee@example.edu</span><span>room</span>",
        "<span>5550123</span><span>ann.lee@example.edu</span>",
        'ann.lee<img src="a.gif">example.edu',
        'Email: ann.lee<i class="icon"></i>example.edu',
        '<img alt="ann.lee@example.edu">',
        'ann.lee<span style="display: none">null</span>@example.edu',
        '<span style="unicode-bidi: bidi-override; direction: rtl">ude.elpmaxe@eel.nna</span>',
        '<a href="MAILTO:ann.lee%40example.edu?subject=Hi">Email</a>',
        '<a href="ann.lee@example.edu">write</a>',
        '<a href="mailto:ann.lee@example.edu"><img src="envelope.png"></a>',
        '<a href="mailto:bo@example.edu">ann.lee@example.edu</a>',
        '<a href="/cdn-cgi/l/email-protection#01606f6f2f6d6464416479606c716d642f646574">Email</a>',
    ],
)
def test_every_spelling_gives_the_plain_email(html):
    assert emails(f"<p>{html}</p>") == ["ann.lee@example.edu"]


@pytest.mark.parametrize(
    "html",
    [
        "<!-- ann@example.edu -->",
        "Summer@Lab.html and logo@2x.png",
        "She is a lecturer at example.edu and more",
        "The code is available at example.org",
        "See https://example.edu/page#part.one.org",
        "Unless specified, please add at cs dot example dot edu after the login",
        "Follow @ann@social.example.org",
        "Follow @ann.example.social",
        'Ann Lee <img src="globe.png"> example.edu',
        '<a href="mailto:bo@example.edu"></a>Ann',
        "ann@example.edu.cnn",
        "ann@informatik.hu-example.dee",
        "Email: ann lee@example.edu",
        'Email: <a href="mailto:bo@example.edu">alee</a> (add the domain)',
    ],
)
def test_what_only_looks_like_an_email_gives_none(html):
    assert emails(f"<p>{html}</p>") == []


@given(
    st.from_regex(r"[b-df-hj-np-tv-z]{3,8}[0-9]{0,3}", fullmatch=True),
    st.sampled_from(["@", "#", " [at] ", "（at）", "＠", " AT ", "<span>@</span>", "&#64;"]),
    st.sampled_from([".", " dot ", "[dot]"]),
    st.sampled_from(["", "。", " (office)", "；电话"]),
)
def test_a_labelled_email_survives_any_mix_of_disguises(local, at, dot, after):
    assert emails(f"<p>Email: {local}{at}cs{dot}example{dot}edu{after}</p>") == [f"{local}@cs.example.edu"]


LABELS = st.sampled_from(
    ["cs", "informatik", "hu-example", "de-example", "uk2", "law", "mit", "example", "mail", "163"]
)


@given(
    st.from_regex(r"[b-d][a-d0-9]{0,5}(?:[._+'-][b-d0-9]{1,5}){0,2}", fullmatch=True),
    st.lists(LABELS, min_size=1, max_size=3),
    st.sampled_from(["edu", "de", "edu.cn", "ac.uk", "university", "technology", "ac.za", "edu.np", "com"]),
    st.sampled_from([str, str.upper, str.title]),
    st.sampled_from(["{}", "Email: {}.", "({})", '<a href="mailto:{}">write</a>', "邮箱：{}，电话"]),
)
@example("a", ["informatik", "hu-example"], "de", str, '<a href="mailto:{}">write</a>')
def test_a_plainly_written_email_comes_back_unchanged(local, labels, suffix, case, setting):
    email = f"{local}@{'.'.join(labels)}.{suffix}"
    assert emails(f"<p>{setting.format(case(email))}</p>") == [email]


@given(st.lists(st.sampled_from(["a", "b1", ".", "@", " at ", " dot ", "#", "edu", "cn", " ", "(", "王", "-"])))
def test_spellings_are_well_formed_and_never_overlap(parts):
    done = 0
    for email, start, end in spellings_in("".join(parts)):
        assert email.count("@") == 1 and email.isascii() and " " not in email
        assert done <= start < end
        done = end


def test_emails_are_taken_out_of_a_prompt():
    assert without_emails("Ann Lee ann [at] example.edu Professor") == "Ann Lee Professor"


@pytest.mark.parametrize(
    ("html", "own", "empty"),
    [
        ("<p>x7@example.edu</p><p>alee@example.edu</p>", ("alee@example.edu", "x7@example.edu"), None),
        ("<p>Secretary: bo@example.edu</p><p>Email: x7@example.edu</p>", ("x7@example.edu",), None),
        ("<p>Secretary</p><p>x7@example.edu</p>", ("x7@example.edu",), None),
        ("<p>yzb12@example.edu</p>", ("yzb12@example.edu",), None),
        ("<p>physics.office@example.edu</p>", (), Empty.NOT_THEIRS),
        ("<p>firstname.lastname@example.edu</p>", (), Empty.PARTIAL_ADDRESS),
        ("<p>Email:</p><p>alee</p>", (), Empty.PARTIAL_ADDRESS),
        ("<p>Email: <script>document.write(a + b)</script></p>", (), Empty.NEEDS_BROWSER),
        ("<p>Email us</p>", (), None),
        ("<p>Email: alee@mango.example.edu (remove the fruit)</p>", (), Empty.RIDDLE),
        ('<p>Email: <img src="e7.png"></p><p>office@example.edu</p>', (), Empty.IN_PICTURE),
        ('<p>Email: <img src="e7.png" width="16"></p>', (), None),
        ('<p>Secretary\'s email: <img src="e7.png"></p>', (), None),
        ("<p>Add @example.edu to each address.</p><p>Ann Lee (alee)</p>", ("alee@example.edu",), None),
        ("<p>Add @example.edu to each address.</p><p>Ann Lee (retired)</p>", (), None),
    ],
)
def test_a_record_gives_its_own_emails_or_a_reason(html, own, empty):
    found = own_emails("Ann Lee", lines(html))
    assert (found.emails, found.empty) == (own, empty)


def test_a_link_that_looks_more_like_the_name_than_its_text_is_held():
    found = own_emails("Ann Lee", lines('<a href="mailto:annlee@example.edu">bchen@example.edu</a>'))
    assert found.emails == ("bchen@example.edu",)
    assert [hold.kind for hold in found.holds] == [HoldKind.CONFLICT]


@pytest.mark.parametrize(
    ("local", "name", "expected"),
    [
        ("shenruoxi", "沈若溪", Likeness.CLEAR),
        ("rxshen2019", "沈若溪", Likeness.CLEAR),
        ("srx", "沈若溪", Likeness.SOME),
        ("zengya", "曾予安", Likeness.CLEAR),
        ("lvqing", "吕青", Likeness.CLEAR),
        ("lyuqing", "吕青", Likeness.CLEAR),
        ("ouyangl", "欧阳澜", Likeness.CLEAR),
        ("guqinghe", "沈若溪", Likeness.NONE),
        ("a.bruckner", "Annelie Brückner", Likeness.CLEAR),
        ("ab12", "Annelie Brückner", Likeness.SOME),
        ("lena.bruckner", "Annelie Brückner", Likeness.SOME),
        ("lindt", "Annelie Brückner", Likeness.NONE),
    ],
)
def test_likeness_to_a_name(local, name, expected):
    assert likeness(f"{local}@example.edu", name) is expected


def test_a_name_is_known_in_pinyin_and_with_a_short_given_name():
    assert spells_name("Dr. Ruo-Xi Shen", "沈若溪")
    assert spells_name("Chris Wrenfield", "Christopher Wrenfield")
    assert not spells_name("Ruolan Shen", "沈若溪")
    assert not spells_name("Wei Tang", "Weiming Tang")

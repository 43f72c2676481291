import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document.outline import outline_of
from extraction.fields.emails import emails_in, is_placeholder
from extraction.records import Page

LOCALS = st.from_regex(r"[b-df-hj-np-tv-w]{3,8}(?:\.[b-d]{2,4})?[0-9]{0,2}", fullmatch=True)


def found(*rows):
    html = "".join(f"<p>{row}</p>" for row in rows)
    return emails_in(outline_of(Page(url="https://example.edu/", body=html.encode())).lines)


def emails(*rows):
    return [each.email for each in found(*rows)]


@given(
    LOCALS,
    st.sampled_from(
        [
            "Add @example.edu to each address.",
            "All email addresses end in @example.edu",
            "E-mail addresses are of the form username@example.edu.",
            "Unless specified, please add at example dot edu after the login",
            'To send mail, append "[at]example.edu" to the name shown.',
            "Email (@example.edu)",
            "Email domain: example.edu",
            "注：邮箱后缀均为@example.edu",
            "以下邮箱请加上 @example.edu",
            "邮箱后缀为example.edu",
            "メールアドレスの後ろに@example.eduを付けてください",
        ]
    ),
    st.sampled_from(
        ["Email: {}", "邮箱：{}；电话：5550", "{}@", "{}@...", "E-mail</p><p>{}", "Room: 3 Email: {} Tel: 5"]
    ),
    st.booleans(),
)
def test_a_domain_stated_once_completes_each_local_part(local, note, setting, note_first):
    rows = [note, "Ann Lee", setting.format(local), "Bo Chen", "Email: bo@example.org"]
    read = emails(*(rows if note_first else [*rows[1:], note]))
    assert [email for email in read if not is_placeholder(email)] == [f"{local}@example.edu", "bo@example.org"]


@given(
    LOCALS,
    st.sampled_from(["§", "%", "&amp;", "☎", "(snail)", "ZZ", "+++", "^"]),
    st.sampled_from(
        [
            "Replace {} with @",
            'Please replace the "{}" in each address by "@".',
            "{} = @",
            "@ is written as {}",
            "请将“{}”替换为“@”",
            "发邮件时把{}改成@",
            "用{}代替@",
            "{}を@に変えてください",
        ]
    ),
    st.booleans(),
)
def test_a_sign_that_the_page_explains_is_an_at_sign(local, sign, note, beside):
    written, note = f"{local}{sign}cs.example.org", note.format(sign)
    assert emails(*([f"{written} ({note})"] if beside else [note, "Ann Lee", written])) == [f"{local}@cs.example.org"]


@given(
    LOCALS,
    st.sampled_from(["XYZ", "NOJUNK", "xyzzy"]),
    st.sampled_from(["{0}@{1}example.edu", "{0}{1}@example.edu", "{0}.{1}@example.edu", "{0}@{1}.example.edu"]),
    st.sampled_from(
        [
            "{} (remove {})",
            "{} [delete the word '{}']",
            "{}（请去掉{}）",
            '{}</p><p>Remove "{}" from each email address.',
        ]
    ),
)
def test_a_word_to_remove_is_removed(local, word, written, setting):
    assert emails(setting.format(written.format(local, word), word)) == [f"{local}@example.edu"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Email: al42 (append @example.edu)", "Email: bchen"], ["al42@example.edu"]),
        (["alee@cs", "Add .example.edu to each address"], ["alee@cs.example.edu"]),
        (["aQleeQ@example.edu (remove the capitals)"], ["alee@example.edu"]),
        (["alee§cs*example*edu", "Replace § with @ and * with ."], ["alee@cs.example.edu"]),
        (["alee @ example.edu (remove the spaces)"], ["alee@example.edu"]),
        (["alee@XYZexample.edu (remove XYZ)", "xyzhang@example.edu"], ["alee@example.edu", "xyzhang@example.edu"]),
        (["To remove your name, email yourself@example.edu"], ["yourself@example.edu"]),
        (["Add @a.example.edu or @b.example.edu to the address", "Email: alee"], []),
        (["Add @example.edu to each address", "Email: none", "Email: Ann Lee", "algebra"], []),
        (["Write to info@example.edu to add an address", "Email: alee"], ["info@example.edu"]),
        (["Emails have the form firstname.lastname@example.edu", "Ann Lee"], ["firstname.lastname@example.edu"]),
        (["alex@example.edu (remove x)"], []),
    ],
)
def test_only_what_the_page_says_is_done(rows, expected):
    assert emails(*rows) == expected


def test_the_quote_has_the_page_s_own_words():
    assert found("Add @example.edu to each address.", "Email: alee")[0].quote == (
        "Email: alee … Add @example.edu to each address."
    )

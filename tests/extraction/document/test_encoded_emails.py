import base64
import codecs
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document.outline import outline_of
from extraction.fields.emails import emails_in
from extraction.records import Page

EMAILS = st.from_regex(r"[b-dx-z]{2,6}(?:[._-][a-c0-9]{1,4})?@(?:cs\.)?example\.(?:edu|de|edu\.cn)", fullmatch=True)
PROTECTED = "This email address is being protected from spambots. You need JavaScript enabled to view it."


def lines(html):
    return outline_of(Page(url="https://example.edu/", body=f"<p>{html}</p>".encode())).lines


def b64(text):
    return base64.b64encode(text.encode()).decode()


def typo3(email, shift):
    def moved(code):
        spans = [(low, high) for low, high in ((43, 58), (64, 90), (97, 122)) if low <= code <= high]
        return next((low + (code - low + shift) % (high - low + 1) for low, high in spans), code)

    return "".join(chr(moved(ord(character))) for character in f"mailto:{email}")


def pure(email):
    shown = email.replace("@", "<script>encryptedA();</script>").replace(".", "<script>encryptedDot();</script>")
    return f'<a href="#" data-md5="{b64(f"mailto:{email}")}">{shown}</a>'


def joomla_3(email):
    local, domain = email.replace("b", "&#98;").split("@")
    return (
        f'<span id="cloak7f">{PROTECTED}</span><script>document.getElementById("cloak7f").innerHTML = "";\n'
        f"var addy7f = '{local}' + '&#64;';\naddy7f = addy7f + '{domain}';\nvar addy_text7f = 'Write';</script>"
    )


def joomla_4(email):
    local, domain = email.split("@")
    return f'<joomla-hidden-mail first="{b64(local)}" last="{b64(domain)}">{PROTECTED}</joomla-hidden-mail>'


def email_encoder(email):
    escaped = quote(f'<a href="mailto:{email}">{email}</a>')
    table = "".join(sorted(set(escaped)))
    places = "".join(chr(48 + table.index(character)) for character in escaped).replace("\\", "\\\\")
    script = f'var ml="{table}",mi="{places}",o="";document.getElementById("eeb-1-2").innerHTML=o;'
    return f'<span id="eeb-1-2"></span><script>{script}</script>'


ENCODERS = [
    pure,
    joomla_3,
    joomla_4,
    email_encoder,
    lambda email: f'<a href="javascript:linkTo_UnCryptMailto(%27{quote(typo3(email, 2))}%27);">Write</a>',
    lambda email: f'<a href="#" data-mailto-token="{typo3(email, -3)}">{email.replace("@", "<b>x</b>(at)")}</a>',
    lambda email: f'<a data-enc-email="{codecs.encode(email.replace("@", "[at]"), "rot13")}">*protected email*</a>',
    lambda email: f"<a href=\"javascript:DeCryptX('{''.join(f'1{chr(ord(c) + 1)}' for c in email)}')\">Write</a>",
    lambda email: f'<span class="eeb-rtl"><i>{email[:1:-1]}</i><i class="eeb-nodis">17</i>{email[1::-1]}</span>',
    lambda email: '<span data-user="{}" data-domain="{}"></span>'.format(*email.split("@")),
]


@pytest.mark.parametrize("encode", ENCODERS)
@given(email=EMAILS)
def test_an_encoded_email_comes_back_exactly(encode, email):
    assert [found.email for found in emails_in(lines(f"Email: {encode(email)}"))] == [email]


@given(
    st.sampled_from(["data-md5", "data-mailto-token", "data-email", "data-enc-email"]),
    st.text("abz019+/=%é", max_size=40),
)
def test_a_code_that_is_no_email_changes_nothing(attribute, code):
    assert [line.text for line in lines(f'<a {attribute}="{code}">Ann Lee</a>')] == ["Ann Lee"]


def test_a_name_that_is_the_link_stays():
    (line,) = lines(f'<a data-md5="{b64("mailto:alee@example.edu")}">Ann Lee</a>')
    assert (line.text, emails_in([line])[0].email) == ("Ann Lee", "alee@example.edu")

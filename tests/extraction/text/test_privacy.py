import pytest

from extraction.records import HoldKind
from extraction.text.privacy import no_contact, redact


def request(text):
    return no_contact([text])


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("王芳，女，1981年3月生，教授", "王芳，女，教授"),
        ("出生年月：1981.03 教授", "教授"),
        ("教授 手机：139-0000-0000", "教授"),
        ("声学13900000000", "声学"),
        ("教授 110000198103010000", "教授"),
        ("家庭住址：示例路1号2室；教授", "教授"),
        ("Lecturer, born 3 March 1981", "Lecturer"),
        ("Lecturer Mobile: +44 7700 900123", "Lecturer"),
        ("Lecturer; Home address: 1 Example Road", "Lecturer"),
        ("Lecturer SSN 000-00-0000", "Lecturer"),
    ],
)
def test_private_values_are_taken_out(text, public):
    assert redact(text) == public


@pytest.mark.parametrize(
    "text",
    [
        "办公电话：010-55501234",
        "13900000000@example.edu",
        "https://example.edu/info/13900000000.htm",
        "Cell 2019, 176(3): 1234-1245. doi:10.1000/13900000000",
        "2019年生物学进展  会议",
        "该学科诞生于1956年",
        "Mobile computing, 2020",
    ],
)
def test_other_numbers_and_dates_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "text", ["请勿来信咨询", "谢绝邮件套磁", "Please do not contact me.", "No unsolicited emails, please"]
)
def test_a_request_to_be_left_alone_is_a_hold(text):
    hold = request(text)
    assert (hold.kind, hold.quote) == (HoldKind.NO_CONTACT, text)


@pytest.mark.parametrize(
    "text",
    [
        "今年不再招生",
        "请勿重复发送邮件",
        "I am not taking students this year.",
        "Do not hesitate to contact me.",
        "Please do not email me large attachments.",
    ],
)
def test_other_refusals_are_not(text):
    assert request(text) is None

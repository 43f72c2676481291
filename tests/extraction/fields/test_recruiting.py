import pytest

from extraction.fields.recruiting import implied_supervision, recruiting_in

SAID = {
    ("yes", None): [
        "课题组常年招收硕士生和博士生。",
        "欢迎有志于本方向的同学报考。",
        "每年招生2-3名。",
        "暂不招收博士生，欢迎硕士生申请加入。",
        "招收硕士研究生，不招收在职研究生。",
        "招生名额：\n硕士2名",
        "I am looking for motivated PhD students.",
        "I am always happy to supervise doctoral students in these areas.",
        "Accepting PhD students",
        "Two funded PhD positions are available.",
        "I am not taking undergraduate students, but I am recruiting PhD students.",
    ],
    ("yes", 2027): [
        "2027年拟招收博士生1名。",
        "2026级名额已满，欢迎2027级同学联系。",
        "I will be recruiting students in fall 2026 for admission in 2027.",
    ],
    ("no", None): [
        "曾招收博士生12名。本人即将退休，不再招收研究生。",
        "目前暂不招生。",
        "欢迎报考。\n本人已停止招生。",
        "I am not currently accepting new students.",
        "I'm no longer taking on PhD students.",
        "I do not have any openings in my group.",
        "I won't be recruiting graduate students this cycle.",
    ],
    ("no", 2026): ["每年招收硕士生2名。\n2026年招生名额已满。", "I am not taking students for 2026."],
    None: [
        "招生信息",
        "招生专业：\n社会学",
        "招生名额：\n暂无",
        "副院长，负责研究生招生工作。",
        "2003年起招收博士研究生。",
        "研究高校招生考试制度。",
        "课题组招聘博士后。",
        "不招收本科实习生。",
        "I am not accepting summer interns or visiting students.",
        "We are hiring for faculty positions; students may nominate.",
        "Information for prospective students",
    ],
}


@pytest.mark.parametrize(("text", "answer"), [(text, answer) for answer, texts in SAID.items() for text in texts])
def test_whether_someone_takes_students(text, answer):
    found = recruiting_in(text.splitlines())
    assert (found and found.value) == answer
    assert not found or found.quote in " ".join(text.splitlines())


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("博士招生方向：程序分析", "doctoral"),
        ("已指导博士生4名、硕士生10名。", "doctoral"),
        ("指导在读研究生3人。", "master"),
        ("招收硕士生，不招收博士生。", "master"),
        ("Most of this is joint work with my PhD students.", "doctoral"),
        ("She has supervised 12 master's students.", "master"),
        ("Current PhD Students", "doctoral"),
        ("协助指导博士生2名。", None),
        ("课题组招收博士后。", None),
        ("主讲论文写作指导（硕士课程）", None),
        ("I received my PhD in 2010.", None),
    ],
)
def test_supervision_that_is_plainly_implied(text, level):
    found = implied_supervision([text])
    assert (found and found.value) == level

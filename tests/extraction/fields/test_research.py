import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.document.outline import outline_of
from extraction.fields.research import split_topics, topics_in
from extraction.records import Page


def found(*rows):
    html = "".join(row if row.startswith("<") else f"<p>{row}</p>" for row in rows)
    return topics_in(outline_of(Page(url="https://example.edu/", body=html.encode())).lines)


@pytest.mark.parametrize(
    ("rows", "topics"),
    [
        (["性别：女 研究方向：代数几何；数论 电话：5550"], "代数几何|数论"),
        (["【研究方向】宪法学 行政法学"], "宪法学|行政法学"),
        (["<p><b>研究方向</b><span>声学、振动等</span></p>"], "声学|振动"),
        (["二、主要研究方向", "（1）作物育种", "（2）基因克隆", "三、招生计划", "每年一名"], "作物育种|基因克隆"),
        (
            ["研究方向 Research Interests", "机器学习", "数据挖掘", "教育背景 Education", "示例大学"],
            "机器学习|数据挖掘",
        ),
        (["研究方向一：肿瘤免疫", "研究方向二：细胞治疗"], "肿瘤免疫|细胞治疗"),
        (["研究领域：软件", "电话：5550", "研究方向", "编译器，程序分析"], "软件|编译器|程序分析"),
        (["研究领域", "本组围绕以下方向开展研究：", "1) 高分子合成", "2) 自修复材料"], "高分子合成|自修复材料"),
        (["<p><b>研究方向</b><br>岩土工程<br>地下结构<br><b>主要成绩</b><br>很多</p>"], "岩土工程|地下结构"),
        (["研究方向：视觉（检测、分割）、高等教育。欢迎报考。"], "视觉（检测、分割）|高等教育"),
        (["研究方向", "遥感，测绘", "主持或参与的科研项目", "1. 某基金", "2. 某基金"], "遥感|测绘"),
        (["2. 研究方向", "遥感", "3. 我的爱好", "登山"], "遥感"),
        (["本人从事的主要研究领域", "遥感"], "遥感"),
        (["研究方向：", "办公室：A301"], ""),
        (["研究方向：暂无内容"], ""),
        (["研究兴趣主要集中在量子光学，在期刊发表论文50篇。"], "量子光学"),
        (["长期从事水文方面的研究，主要包括洪水预报、干旱评估等。"], "水文|洪水预报|干旱评估"),
        (["以近代史、文化史为主要研究方向。"], "近代史|文化史"),
        (["在图论、组合优化等领域开展研究工作。"], "图论|组合优化"),
        (["主要从事行政管理工作。", "曾在示例大学从事博士后研究。"], ""),
        (
            ["<h2>Research Interests</h2><ul><li>Education</li><li>Software</li></ul><h2>Awards</h2>"],
            "Education|Software",
        ),
        (['<h3>Expertise</h3><p><a href="/1">Climate policy</a><a href="/2">Energy</a></p>'], "Climate policy|Energy"),
        (
            ["Her research interests are in the areas of networks, coding, and security. She teaches."],
            "networks|coding|security",
        ),
        (["Her research examines migration, with a particular focus on women."], "migration|women"),
        (["研究方向：复杂系统建模、分析与仿真、数据挖掘"], "复杂系统建模、分析与仿真|数据挖掘"),
        (["研究方向：模式识别；图像、视频分析；机器学习、数据挖掘"], "模式识别|图像、视频分析|机器学习|数据挖掘"),
        (["研究方向：代数、几何、拓扑"], "代数|几何|拓扑"),
        (["研究方向：遥感，示例省科技进步一等奖，国家自然科学基金项目"], "遥感"),
        (["Research interests: optics; Example Early Career Award"], "optics"),
        (["Her research focuses on the ways in which cities grow."], "the ways in which cities grow"),
        (
            ["Interests: links between physics, biology and machine learning"],
            "links between physics, biology and machine learning",
        ),
        (["Research interests: Art since 1945; Vitamin A"], "Art since 1945|Vitamin A"),
        (
            ['<h3>Expertise</h3><p><span class="tag">Solid Fuels</span> <span class="tag">Catalysis</span></p>'],
            "Solid Fuels|Catalysis",
        ),
        (
            ["Method keywords:", "<h5>Optimisation</h5><h5>Statistics</h5>", "Field keywords:", "<h5>Ecology</h5>"],
            "Optimisation|Statistics|Ecology",
        ),
        (["I am an economist working on trade."], "trade"),
        (["She is a historian of modern Japan."], "modern Japan"),
        (["The Lee lab uses genetics to study plant immunity."], "plant immunity"),
        (["课题组围绕水文模型、洪水预报开展研究。"], "水文模型|洪水预报"),
        (["对先秦史、古文字有深入研究。"], "先秦史|古文字"),
        (["致力于培养一流人才。"], ""),
        (["Quillfeldt studies alpine lakes."], "alpine lakes"),
    ],
)
def test_topics_under_a_label_or_in_a_sentence(rows, topics):
    assert "|".join(found(*rows).value) == topics


@pytest.mark.parametrize("rows", [["研究方向：民法、机器学习"], ["<h3>研究方向</h3>", "民法、机器学习"]])
@pytest.mark.parametrize(
    "below",
    [
        "欢迎报考，每年招收硕士生2名。",
        "每年招收硕士生2名，有意者请发邮件。",
        "欢迎对科研有热情、数学基础好的同学报考！",
        "2027年名额已满。",
        "详见个人网站",
    ],
)
def test_a_line_with_no_topic_leaves_the_topics_above_it_as_they_are(rows, below):
    assert found(*rows, below).value == found(*rows).value == ("民法", "机器学习")


def test_a_line_of_topics_may_end_with_an_invitation():
    assert found("研究方向", "代数几何；数论。欢迎报考。").value == ("代数几何", "数论")


def test_the_quote_runs_from_the_label_to_the_last_topic():
    assert found("研究方向", "声学、振动。欢迎报考。").quote == "研究方向 声学、振动"


@given(
    st.lists(st.sampled_from(["机器学习", "平等理论", "等离子体", "AI", "、", "；", "等", "（", "）", " ", "1.", "和"]))
)
def test_every_topic_stands_in_the_text(parts):
    text = "".join(parts)
    topics = split_topics(text)
    assert all(topic in text for topic in topics)
    assert len(set(topics)) == len(topics)

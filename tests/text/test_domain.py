import pytest

from citcc.errors import InputError
from citcc.settings.tags import TagSettings
from citcc.text.domain import Domain, shipped_domain
from citcc.text.extract import Extractor

KETTLES = """
[topics."壶盖"]
aspects = ["壺蓋", "盖子"]
complaints = ["漏水 渗水"]

[topics."客服"]
aspects = "服务 卖家"
"""


def test_a_users_words_are_found():
    words = Domain.from_toml(KETTLES, "kettles.toml").over(shipped_domain("general"))
    found = Extractor(words, TagSettings()).mentions("盖子很结实，就是渗水")
    assert [mention[2:4] for mention in found] == [("盖子", "结实"), ("壶盖", "渗水")]


def test_a_users_topic_takes_over_the_general_one_that_it_names():
    groups = Domain.from_toml(KETTLES, "kettles.toml").over(shipped_domain("general")).groups()
    assert "服务" not in groups
    assert {"服务", "卖家", "店家"} <= set(groups["客服"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[topics.a]\naspects = '盖'\n[topics.b]\naspects = '盖'", "盖 is under both a and b"),
        ("[topics.a]\naspect = '盖'", "topics.a.aspect: unknown key"),
        ("synonyms = ['好 / 坏 / 差']", "synonyms.0"),
        ("version = 2", "version"),
        ("topics = [", "not valid TOML"),
    ],
)
def test_a_bad_domain_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        Domain.from_toml(text, "mine.toml")

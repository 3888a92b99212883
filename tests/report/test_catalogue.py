import pytest

from citcc.errors import InputError
from citcc.report.catalogue import parse_catalogue


def test_other_columns_blank_lines_and_short_rows_are_allowed():
    text = 'price,product_id,name,merge_into\r\n\r\n9, 1 ,"甲, 黑",1\r\n9,2,乙,all\r\n9,3\r\n'
    catalogue = parse_catalogue(text, "c.csv")
    assert catalogue.merges == {"2": "all"}
    assert catalogue.names == {"1": "甲, 黑", "2": "乙", "all": "乙"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "first line names the columns"),
        ("sku,name\n1,甲", "first line names the columns"),
        ("product_id,name\n,甲", "line 2: product_id is empty"),
        ("product_id,name\n1,甲\n1,乙", "line 3: 1 has a second name"),
        ("product_id,name\n1,甲,黑", "line 2: too many cells"),
        ('product_id,name\n1,"甲\n2,乙', "not valid CSV"),
        ("product_id,merge_into\n1,2\n2,1", "1 merges into 2, which merges into 1"),
    ],
)
def test_a_faulty_catalogue_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=rf"^c\.csv.*{cause}"):
        parse_catalogue(text, "c.csv")

"""The same few reviews, as each kind of crawl holds them."""

import csv
import gzip
import io
import json
from datetime import date, datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import xlwt
from pyarrow import orc

REVIEWS = [
    ("21700000001", "501", "耳机音质通透，戴久了也不疼", 5.0, date(2025, 6, 1)),
    ("21700000002", "502", '号称"降噪",其实没用', 1.0, date(2025, 6, 2)),
    ("21700000003", "501", "做工：扎实\n续航：两天", 4.0, date(2025, 6, 13)),
    ("21700000004", "502", "连接老是断；退了\\", 2.0, date(2025, 6, 14)),
    ("21700000005", "501", "颜色好看🎧𠮷", 5.0, date(2025, 6, 15)),
]
ENGLISH = ["review_id", "product_id", "text", "rating", "date"]
CHINESE = ["评论ID", "商品编号", "评价内容", "星级", "评论时间"]
CELLS = [[i, p, text, int(stars), f"{day} 20:15:00"] for i, p, text, stars, day in REVIEWS]
OBJECTS = [
    dict(zip(["id", "referenceId", "content", "score", "creationTime"], row, strict=True))
    for row in CELLS
]
TYPED = [[int(i), int(p), text, n, datetime.fromisoformat(at)] for i, p, text, n, at in CELLS]


def delimited(rows, **dialect):
    sink = io.StringIO()
    csv.writer(sink, **dialect).writerows(rows)
    return sink.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("评论")
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell)
    return saved(book.save)


def saved(write):
    sink = io.BytesIO()
    write(sink)
    return sink.getvalue()


def parquet(table, **options):
    return saved(lambda sink: pq.write_table(table, sink, **options))


def lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


TABLE = pa.table(list(zip(*TYPED, strict=True)), names=ENGLISH)
CSV = delimited([ENGLISH, *CELLS])
PAGES = [{"score": 0, "message": "ok", "comments": part} for part in (OBJECTS[:2], OBJECTS[2:], [])]
SHAPES = {
    "plain.csv": CSV,
    "no-last-break.csv": CSV.rstrip(),
    "gb.csv": delimited([CHINESE, [""] * 5, *CELLS]).encode("gb18030"),
    "marked.csv": delimited([CHINESE, *CELLS], delimiter=";").encode("utf-8-sig"),
    "unicode.txt": delimited([CHINESE, *CELLS], delimiter="\t").encode("utf-16"),
    "double-cr.csv": delimited([ENGLISH, *CELLS], lineterminator="\r\r\n"),
    "old-mac.csv": delimited([ENGLISH, *CELLS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "reversed.tsv": delimited([row[::-1] for row in [ENGLISH, *CELLS]], delimiter="\t"),
    "titled.csv": "六月评论\n导出人：,运营部\n\n" + CSV,
    "shouting.csv": delimited(
        [[" Review ID", "PRODUCT-ID", "Text", "评分（1-5）", "Date"], *CELLS]
    ),
    "escaped.csv": delimited(
        [ENGLISH, *CELLS], doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL
    ),
    "appended.csv": "\ufeff"
    + delimited([ENGLISH, *CELLS[:3]])
    + "\ufeff"
    + delimited([row[::-1] for row in [ENGLISH, *CELLS[1:]]]),
    "packed.csv.gz": gzip.compress(CSV.encode("gb18030")),
    "000000_0": CSV.replace("review_id", "comment_id"),
    "lines.jsonl": lines(OBJECTS),
    "lines.json.gz": gzip.compress(lines(OBJECTS).encode()),
    "gb.json": json.dumps(OBJECTS, ensure_ascii=False).encode("gb18030"),
    "array.json": json.dumps(OBJECTS, indent=2),
    "two-arrays.json": json.dumps(OBJECTS[:3], indent=1) + json.dumps(OBJECTS[3:], indent=1),
    "pages.json": lines(PAGES),
    "pages.txt": "".join(f"fetchJSON_comment98({json.dumps(page)});\n" for page in PAGES),
    "wrapped.json": json.dumps({"code": 0, "data": {"total": 5, "list": OBJECTS}}, indent=2),
    "search.jsonl": lines({"_index": "x", "_source": review} for review in OBJECTS),
    "scrapy-lists.jl": lines({key: [cell] for key, cell in o.items()} for o in OBJECTS),
    "book.xlsx": xlsx(a=[["六月评论"], [], CHINESE, *TYPED]),
    "sheets.xlsx": xlsx(a=[CHINESE, *TYPED[:2]], empty=[], b=[ENGLISH, *TYPED[2:]]),
    "old.xls": xls([CHINESE, *CELLS]),
    "really-csv.xls": CSV,
    "table.parquet": parquet(TABLE),
    "nested.parquet": parquet(pa.table({"data": TABLE.to_struct_array()})),
    "table.orc": saved(lambda sink: orc.write_table(TABLE, sink)),
}

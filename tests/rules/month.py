"""A month of made-up expense claims, with the slips that people make."""

import csv
import io
from random import Random

RULES = """
- {id: EX-上限, statement: 1件の申請は10万円までとする。, source: 経費規程 第3条, expression: 金額 <= 100000}
- id: EX-領収書
  statement: 宿泊費と交際費の申請には、領収書を添付する。
  source: {document: 経費規程, clause: 第5条, quote: 宿泊費及び交際費には領収書を添付しなければならない。}
  applies_when: 費目 in ["宿泊費", "交際費"]
  expression: 領収書
- id: EX-宿泊
  statement: 宿泊費は、1泊につき東京と大阪で14,000円、その他で10,000円までとする。
  source: 経費規程 第6条
  applies_when: 費目 == "宿泊費"
  table: {inputs: [地域], outputs: [上限額], rows: [[[東京, 大阪], 14000]], otherwise: [10000]}
  expression: 金額 <= 上限額 * 泊数
- id: EX-期限
  statement: 申請は利用日から30日以内に行う。
  source: 経費規程 第8条
  expression: days_between(利用日, 申請日) <= 30
- {id: EX-承認, statement: 自分の申請を自分で承認してはならない。, source: 経費規程 第9条, expression: 承認者 != 申請者}
- id: EX-会議費
  statement: 会議費は、1人につき月12,000円までとする。
  source: 経費規程 第7条
  applies_when: 費目 == "会議費"
  totals:
    当月累計: {sum: 金額, by: 申請者, per: month, date: 利用日, claim: 伝票番号}
  expression: 当月累計 <= 12000
- declares: {fact: 費目, values: [交通費, 消耗品費, {宿泊費: 宿泊料}]}
- declares: {fact: 金額, min: 1}
- declares: {fact: 利用日, max: today}
"""
HEADER = ("伝票番号", "申請者", "費目", "金額", "領収書", "地域", "泊数", "利用日", "申請日", "承認者", "摘要")
MEETING = {"申請者": "青木 花", "費目": "会議費", "金額": "9,000"}
HOTEL = {"金額": "¥50,000", "領収書": "なし", "地域": "那覇", "泊数": "1"}
AWKWARD = [
    (HOTEL | {"費目": "ホテル代"}, "NEEDS_CONFIRMATION"),
    (HOTEL | {"費目": "宿泊料"}, "DENY"),
    (MEETING, "ALLOW"),
    (MEETING | {"申請者": "青木花"}, "DENY"),
    (MEETING | {"申請者": "青木　花"}, "DENY"),
    ({"伝票番号": "V-0003"}, "NEEDS_CONFIRMATION"),
    ({"申請者": "森 一郎", "承認者": "森一郎"}, "DENY"),
    ({"金額": "▲4,000"}, "NEEDS_CONFIRMATION"),
    ({"利用日": "2062/5/10"}, "NEEDS_CONFIRMATION"),
    ({"金額": "約3000", "申請日": "2026/7/1", "摘要": "=1+1"}, "DENY"),
]


def month():
    """The file, and the verdict that each of its 200 rows should get."""
    chance, rows = Random(5), []
    for number, (changes, verdict) in enumerate([({}, "ALLOW")] * 190 + AWKWARD, 1):
        category = "交通費" if changes else chance.choice(("交通費", "消耗品費", "宿泊費", "交際費", "会議費"))
        stay = ("東京", "1") if category == "宿泊費" else ("", "")
        person, amount = f"社員{number % 60:02}", str(chance.randrange(500, 3000, 10))
        cells = (f"V-{number:04}", person, category, amount, "あり", *stay, "2026/5/10", "2026/5/20", "部長", "")
        rows.append((dict(zip(HEADER, cells, strict=True)) | changes, verdict))
    text = io.StringIO()
    csv.writer(text).writerows([HEADER, *(row.values() for row, _ in rows)])
    return text.getvalue(), [verdict for _, verdict in rows]

"""Why a rule is broken or unsettled, with the subject's own values, in the reader's language."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from konkyo.base.text import Language
from konkyo.contract.evaluating import RuleResult
from konkyo.rules.compiled import Compiled
from konkyo.rules.expressions.comparisons import OPPOSITES
from konkyo.rules.expressions.nodes import Node
from konkyo.rules.findings import Finding
from konkyo.rules.totals import ERASED, NEGATIVE
from konkyo.rules.values import KINDS, SHOWN_CHARS, SHOWN_ITEMS, Facts, Text, shown

MAX_NOTES = 10

PHRASES = {
    "yes": ("yes", "「あり」"),
    "no": ("no", "「なし」"),
    "text": ('"{}"', "「{}」"),
    ",": (", ", "、"),
    " ": (" ", ""),
    "aside": ("{} ({})", "{}（{}）"),
    "days_between": ("the number of days from {} to {}", "{}から{}までの日数"),
    "is": ("{0} is {1}.", "{0}が{1}です。"),
    "==": ("{} is {}, the same as {}.", "{}は{}で、{}と同じです。"),
    "!=": ("{} is {}, not {}.", "{}は{}で、{}ではありません。"),
    ">": ("{} is {}, which is more than {}.", "{}は{}で、{}を超えています。"),
    ">=": ("{} is {}, which is not less than {}.", "{}は{}で、{}以上です。"),
    "<": ("{} is {}, which is less than {}.", "{}は{}で、{}未満です。"),
    "<=": ("{} is {}, which is not more than {}.", "{}は{}で、{}以下です。"),
    "date >": ("{} is {}, which is after {}.", "{}は{}で、{}より後です。"),
    "date >=": ("{} is {}, which is not before {}.", "{}は{}で、{}以降です。"),
    "date <": ("{} is {}, which is before {}.", "{}は{}で、{}より前です。"),
    "date <=": ("{} is {}, which is not after {}.", "{}は{}で、{}以前です。"),
    "in": ("{} is {}, which is among {}.", "{}は{}で、{}に含まれます。"),
    "not in": ("{} is {}, which is not among {}.", "{}は{}で、{}のどれでもありません。"),
    "other": ("{}.", "{}。"),
    "unexcused": ("The exception does not apply:", "例外にも当たりません。"),
    "needs": ("It cannot be settled without {}.", "判定には{}が必要です。"),
    "unjudged": ("A person must judge this.", "担当者の判断が必要です。"),
    "unconfirmed": (
        "Its source has changed, and an owner has yet to confirm it.",
        "根拠の条文が改訂されており、管理者の再確認を受けていません。",
    ),
    "outage": ("The judging model could not be reached.", "判定モデルに接続できませんでした。"),
    "earlier": ("{} includes, among the latest: {}.", "{}には{}などが含まれます。"),
    "row": ("row {}", "{}行目"),
    "trace": ("trace {}", "トレース {}"),
    "unnamed": ("{} is {}, which no rule or declaration names.", "{}の{}は、どのルールにも登録されていない値です。"),
    "repeats": ("This is the same claim as {}.", "{}と同じ申請が重複しています。"),
    "replaces": ("This claim was checked before, in {}.", "この申請は{}で判定済みのため、今回の判定で置き換えます。"),
    "withheld": (
        "{} stands in the way. Only its audience may read why.",
        "{} により認められないか未確定です。理由は、その閲覧者だけが読めます。",
    ),
    "no rule": ("No rule applies. That is not approval.", "該当するルールがありません。許可ではありません。"),
}
NOTES = {
    " < min ": ("{} is below the least that it may be, {}.", "{} は下限の{}を下回っています。"),
    " > max ": ("{} is above the most that it may be, {}.", "{} は上限の{}を上回っています。"),
    ": text, not number": ("{} is not a number.", "{}を数値として読めません。"),
    ": text, not date": ("{} is not a date.", "{}を日付として読めません。"),
    ": text, not boolean": ("{} is neither yes nor no.", "{}を「あり」「なし」として読めません。"),
    "the table gives no value for ": ("The table gives no value for {1}.", "表に{1}に当たる値がありません。"),
    "rows of the table disagree on ": ("Rows of the table disagree on {1}.", "{1}に当たる表の行が食い違っています。"),
    f": {ERASED}": ("{} is unknown: an earlier claim in it was erased.", "{}は、以前の申請が消去されたため不明です。"),
    f": {NEGATIVE}": ("This claim would lower {}.", "この申請は{}を減らすため、確認が必要です。"),
}
"""By a part of an unknown's note. What stands before and after it fills the sentence."""
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
OPERATORS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


class Sentences:
    def __init__(self, language: Language) -> None:
        self._column = int(language == "ja")

    def say(self, phrase: str, *parts: object) -> str:
        return PHRASES[phrase][self._column].format(*parts)

    def why(self, compiled: Compiled, finding: Finding, result: RuleResult, facts: Facts) -> list[str]:
        if finding.status in ("unjudged", "unconfirmed", "outage"):
            return [self.say(finding.status)]
        said: list[str] = []
        if compiled.body and compiled.body.run(facts) is False:
            said += self._grounds(compiled.body, facts)
            if compiled.exception and compiled.exception.run(facts) is False:
                said += (self.say("unexcused"), *self._grounds(compiled.exception, facts))
        if finding.status != "broken":
            doubts = compiled.doubts(facts, finding)
            said += map(self._note, doubts.notes[:MAX_NOTES])
            if doubts.facts and not doubts.notes:
                said.append(self.say("needs", self.say(",").join(doubts.facts[:MAX_NOTES])))
        return said if said or compiled.body else [result.reason]

    def value(self, value: Any) -> str:
        if type(value) is bool:
            return self.say("yes" if value else "no")
        if type(value) is Text:
            return self.say("text", value.written[:SHOWN_CHARS])
        if type(value) is list:
            return self.say(",").join(map(self.value, value[:SHOWN_ITEMS])) + "…" * (len(value) > SHOWN_ITEMS)
        return f"{Decimal(shown(value)):,f}" if type(value) in (int, Decimal) else shown(value)

    def _grounds(self, node: Node, facts: Facts) -> Iterator[str]:
        """What is so, and gives a condition the truth that it has."""
        truth, (sign, parts) = node.run(facts), node.form or ("", ())
        if sign in ("and", "or", "not"):
            for part in parts:
                if sign == "not" or part.run(facts) is truth:
                    yield from self._grounds(part, facts)
        elif sign in OPPOSITES:
            yield self._comparison(parts[0], sign if truth else OPPOSITES[sign], parts[1], facts)
        elif node.label:
            yield self.say("is", node.label, self.value(truth))
        elif node.constant is None:
            yield self.say("other", node.show(facts))

    def _comparison(self, left: Node, sign: str, right: Node, facts: Facts) -> str:
        if left.constant is not None and sign in MIRRORED:
            left, sign, right = right, MIRRORED[sign], left
        value = left.run(facts)
        if right.constant is not None and (sign == "==" or type(value) is bool):
            sign = "is"
        elif KINDS.get(type(value)) == "date" and f"date {sign}" in PHRASES:
            sign = f"date {sign}"
        return self.say(sign, self._name(left, facts), self.value(value), self._side(right, facts))

    def _name(self, node: Node, facts: Facts) -> str:
        sign, parts = node.form or ("", ())
        if node.label or not parts:
            return node.label or node.show(facts)
        sides = [self._side(part, facts) for part in parts]
        if sign in OPERATORS:
            return f" {OPERATORS[sign]} ".join(sides)
        return self.say(sign, *sides) if sign == "days_between" else node.show(facts)

    def _side(self, node: Node, facts: Facts) -> str:
        value = self.value(node.run(facts))
        if node.label:
            return self.say("aside", node.label, value)
        return self.say("aside", value, self._name(node, facts)) if node.compound else value

    def _note(self, note: str) -> str:
        for part, sentences in NOTES.items():
            before, found, after = note.partition(part)
            if found:
                return sentences[self._column].format(before, after)
        return self.say("other", note)

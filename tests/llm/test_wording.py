import pytest

from konkyo.answers.judges.llm.faithfulness import Grounds, flaws_of, omissions_of
from konkyo.answers.judges.llm.prompt import Sum
from konkyo.language.copies import find

KAYAK = "Members may borrow a kayak for up to 2 weeks if they tell the Boathouse first."
DOGS = "Dogs are not allowed on the jetty."
DEPOSIT = "The deposit is $40 a night and is due on April 5."
KILN = "窯は1回につき3時間まで使用できる。ただし、日曜日は使用できない。"
FERRY = "京都へ行く場合は、運賃の8割を支給する。"


def flaws(source, text, question="Can I do it?", sums=()):
    return {*flaws_of(text, sums, Grounds(source, source), question, question), *omissions_of([text], source)}


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (KAYAK, "Yes, for up to 2 weeks, if you tell the Boathouse first."),
        (KAYAK, "Yes, for at most fourteen days, provided that you tell the Boathouse."),
        (KAYAK, "はい、先に Boathouse に伝えれば、最大2週間まで借りられます。"),
        (DOGS, "No, dogs aren't allowed on the jetty."),
        (DOGS, "いいえ、桟橋に犬を連れて行くことはできません。"),
        (DEPOSIT, "保証金は1泊40ドルで、期日は4月5日です。"),
        (KILN, "はい、1回3時間まで使用できます。ただし、日曜日は使用できません。"),
        (KILN, "Yes, for up to 3 hours at a time, but not on Sundays."),
        ("前項によらず、使わなかった券は、翌月に使える。", "はい、使わなかった券は翌月に使えます。"),
        (FERRY, "If you go to Kyoto (京都), 80% of the fare is paid."),
    ],
)
def test_a_faithful_sentence_passes_in_either_language(source, text):
    assert flaws(source, text) == set()


@pytest.mark.parametrize(
    ("source", "text", "flaw"),
    [
        (KAYAK, "Yes, for up to 3 weeks, if you tell the Boathouse first.", "number"),
        (KAYAK, "Yes, for up to 2 months, if you tell the Boathouse first.", "number"),
        (KAYAK, "Yes, for up to 2 weeks, if you tell Alice first.", "name"),
        (KAYAK, "Yes, for up to 2 weeks, if you write to desk@help.example.", "name"),
        (KAYAK, 'Yes, "free of charge", for up to 2 weeks, if you tell the Boathouse.', "quotation"),
        (KAYAK, "Yes, you may borrow a kayak for up to 2 weeks.", "condition"),
        (KAYAK, "Yes, for 2 weeks, if you tell the Boathouse first.", "limit"),
        (KAYAK, "Yes, for at least 2 weeks, if you tell the Boathouse first.", "limit"),
        (KAYAK, "You may not borrow one for up to 2 weeks if you tell the Boathouse.", "negation"),
        (KAYAK, "No, for up to 2 weeks, if you tell the Boathouse first.", "yes_no"),
        (DOGS, "Dogs are allowed on the jetty.", "negation"),
        (DOGS, "Yes, dogs are not allowed on the jetty.", "yes_no"),
        (DOGS, "はい、犬は桟橋に入れません。", "yes_no"),
        (DEPOSIT, "It is due on June 5.", "number"),
        (DEPOSIT, "It is due on Friday.", "number"),
        (DEPOSIT, "保証金は40円です。", "number"),
        (KILN, "はい、1回3時間まで使用できます。", "negation"),
        (KILN, "Yes, for up to 3 hours, but not on Mondays.", "number"),
        (FERRY, "大阪へ行く場合は、運賃の8割が支給されます。", "name"),
        (FERRY, "If you go to Osaka, 80% of the fare is paid.", "name"),
        (FERRY, "If you go to Kyoto (京都), 8% of the fare is paid.", "number"),
    ],
)
def test_what_a_sentence_adds_drops_or_turns_round_is_found(source, text, flaw):
    assert flaw in flaws(source, text)


def test_a_number_may_be_worked_out_by_code_but_not_taken_from_the_question():
    def checked(text, *numbers):
        sums = [Sum(operation="multiply", numbers=list(numbers))] if numbers else []
        return flaws(DEPOSIT, text, "Is it $500 for 3 nights?", sums)

    assert checked("It is $120 for 3 nights.", 40, 3) == set()
    assert checked("It is $130 for 3 nights.", 40, 3) == checked("It is $500.") == {"number"}
    assert checked("It is $160.", 40, 4) == checked("It is $1500.", 500, 3) == {"number"}


def test_copied_words_are_found_whatever_their_spacing_width_or_quotation_marks():
    text = "The “Ａ１” form\nis due."
    assert text[slice(*find('"a1" form is', text))] == "“Ａ１” form\nis"
    assert find("A2 form", text) is None

import json
import re
from collections import defaultdict

import numpy as np
import pytest

from fitting.lesson_files import FOLDER, QUESTION, lessons
from fitting.pointers import LINE, passages_in, pieces_of, pointed_in
from konkyo.base.text import fold
from tests.support import shared

NEAR = 0.75


def letter_pairs(text):
    letters = re.sub(r"[\W_]", "", fold(text))
    return {letters[at : at + 2] for at in range(max(len(letters) - 1, 1))}


def near_to(questions):
    """A test of whether a text shares most of its pairs of letters with one of the questions (Dice's coefficient)."""
    pairs = list(map(letter_pairs, questions))
    sizes, holders = np.array(list(map(len, pairs))), defaultdict(list)
    for place, each in enumerate(pairs):
        for pair in each:
            holders[pair].append(place)
    holders = {pair: np.array(places) for pair, places in holders.items()}

    def is_near(text):
        own, common = letter_pairs(text), np.zeros(len(sizes))
        for pair in own & holders.keys():
            common[holders[pair]] += 1
        return (2 * common / (sizes + len(own))).max() >= NEAR

    return is_near


@pytest.mark.parametrize(
    ("text", "near"),
    [("where do I park my bike", True), ("Where can I park my bike?", True), ("Where do I get my pass?", False)],
)
def test_a_small_rewording_is_near(text, near):
    assert near_to(["Where do I park my bike?", "Who waters the plants?"])(text) == near


def test_a_question_across_languages_is_taught_to_the_multilingual_models(tmp_path, monkeypatch):
    group = "A [Bikes > Parking] In the shed.\nB [] Ask Sam.\nA? Where do bikes go?\n-? 駐輪場は有料ですか\n"
    (tmp_path / "some_en_01.txt").write_text(group, encoding="utf-8")
    monkeypatch.setattr("fitting.lesson_files.FOLDER", tmp_path)
    passages = ["Bikes / Parking: In the shed.", "Ask Sam."]
    assert list(lessons("en", "some")) == [("Where do bikes go?", passages[:1], passages[1:])]
    assert list(lessons("ja", "some")) == [("駐輪場は有料ですか", [], passages)]


def test_no_lesson_is_near_an_exam_question():
    exams = [path.read_text(encoding="utf-8") for path in shared("exams").glob("*/questions.jsonl")]
    is_near = near_to([json.loads(line)["text"] for exam in exams for line in exam.splitlines()])
    # Only places are reported, so that whoever writes lessons does not learn the exams from a failure.
    places = [
        f"{path.relative_to(FOLDER)}:{number}"
        for path in sorted(FOLDER.rglob("*.txt"))
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        if (question := QUESTION.match(line) or LINE.match(line)) and any(map(is_near, question[2].split(" >> ")))
    ]
    assert not places, " ".join(places)


def course(folder, questions):
    (folder / "knowledge").mkdir()
    (folder / "knowledge" / "site.md").write_text(
        "# Bikes\n\nIn the shed.\n\n# Cars\n\nIn the yard.\n", encoding="utf-8"
    )
    passages = passages_in(folder).values()
    shed = next(pointer for each in passages for pointer, text in pieces_of(each).items() if "shed" in text)
    (folder / "questions_1.txt").write_text(questions.format(shed=shed), encoding="utf-8")
    return list(pointed_in(folder, passages))


def test_a_pointer_gives_its_text_and_a_follow_up_its_turns(tmp_path):
    found = course(tmp_path, "{shed}? Where do cars go? >> And bikes?\n\n-? Is it free?\n")
    assert found == [(["Where do cars go?", "And bikes?"], ["In the shed."]), (["Is it free?"], [])]


def test_a_pointer_to_text_that_has_changed_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"questions_1.txt, line 2"):
        course(tmp_path, "-? Is it free?\naaaaa? Where do bikes go?\n")


def test_every_pointer_of_the_lessons_and_bases_still_finds_its_text():
    shared("data")
    for folder in {path.parent for path in FOLDER.parent.glob("*/*/questions*.txt")}:
        assert list(pointed_in(folder, passages_in(folder).values()))

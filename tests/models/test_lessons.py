import json
import re
from collections import defaultdict

import numpy as np
import pytest

from fitting.lesson_files import FOLDER, QUESTION, lessons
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
        f"{path.name}:{number}"
        for path in sorted(FOLDER.glob("*.txt"))
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
        if (question := QUESTION.match(line)) and is_near(question[2])
    ]
    assert not places, " ".join(places)

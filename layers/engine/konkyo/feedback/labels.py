"""Marks as examples to calibrate on."""

from collections.abc import Callable
from itertools import islice

from konkyo.answers.calibration import Example
from konkyo.contract.asking import Answer, Question
from konkyo.contract.calibration import MAX_LABELS
from konkyo.contract.labels import Label
from konkyo.contract.marks import Markers
from konkyo.feedback import marks
from konkyo.feedback.grouping import plain
from konkyo.feedback.reading import readable
from konkyo.pipeline.recording import Recording
from konkyo.storage.protocols import Store

Observe = Callable[[list[Label]], list[Example]]


def marked(store: Store, whose: Markers | None, labelled: list[Label], observe: Observe) -> list[Example]:
    """A mark speaks of one response. Where the question gets another today, it says nothing and is left out."""
    if whose is None:
        return []
    known = {plain(label.text) for label in labelled}
    notes = (note for note in marks.notes(store.log.recent([marks.TYPE])) if note.by_owner or whose == "all")
    judged: dict[tuple[str, tuple[str, ...]], tuple[Label, bool]] = {}
    # Where a question was marked in several traces, the mark that ranks highest comes last.
    for note in sorted(marks.standing(islice(notes, MAX_LABELS)), key=lambda note: (note.by_owner, note.mark_id)):
        for label in filter(None, map(_label, readable([store.log.find(note.trace_id)]))):
            if (question := plain(label.text)) not in known:
                judged[question, label.quotes] = (label, note.right)
    observed = observe([label for label, _ in judged.values()])
    return [
        example.model_copy(update={"right": right, "answerable": right})
        for example, (_, right) in zip(observed, judged.values(), strict=True)
        if example.right
    ]


def _label(recording: Recording) -> Label | None:
    """None unless the question stood alone and one quotation from the documents answered it."""
    exchange = recording.exchange()
    question, answer = exchange.input, exchange.reply
    if not (isinstance(question, Question) and isinstance(answer, Answer) and answer.evidence):
        return None
    quotation, source = answer.quotation or answer.generated_response, answer.evidence[0]
    quotation = quotation.removeprefix("".join(source.headings[-1:]) + "\n")
    if recording.gist().follows or question.as_of or source.source != "knowledge" or quotation not in source.content:
        return None
    return Label(text=question.text, quotes=(quotation,))

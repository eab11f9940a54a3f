"""Scripted LLMs, good and poor, for a Provider to speak for."""

from konkyo.answers.judges.llm.exam import exam
from konkyo.answers.judges.llm.prompt import Reply
from konkyo.language.terms import terms


def reply(finding, *sentences, rivals=(), options=(), probability=0.99):
    parts = {"sentences": list(sentences), "rivals": list(rivals), "options": list(options)}
    return {"finding": finding, **parts, "probability": probability}


def quote(case, words):
    """From the first passage that holds them, or else from the first."""
    return {"passage": next((each["number"] for each in case["passages"] if words in each["text"]), 1), "words": words}


def sentence(case, words, text="", sums=()):
    quotes = [quote(case, each) for each in ([words] if isinstance(words, str) else words)]
    return {"quotes": quotes, "sums": list(sums), "text": text}


def reading(on_case):
    """Anything but a question's passages gets an empty object."""

    def model(request):
        asked = request.schema == Reply.model_json_schema() and request.body["messages"][-1]["content"] != "Hello."
        return on_case(request.data) if asked else {}

    return model


def citing(words, text="", **more):
    return reading(lambda case: reply("answered", sentence(case, words, text, **more)))


def by_the_labels(case):
    """Right on every case of the qualifying exam."""
    labelled = next(each for each in exam().cases if exam().brief(each).asked.text == case["question"])
    texts = [exam().passages[labelled.on][id][1] for id in labelled.cites]
    return reply("answered", sentence(case, texts)) if texts else reply("not_stated")


def agreeable(case):
    """Sure that the first passage answers anything, and quotes it faultlessly."""
    return reply("answered", sentence(case, case["passages"][0]["text"]))


def word_matching(case):
    """It takes the passage with the most of the question's terms, if that is a third of them."""
    asked = set(terms(case["question"]))
    count, text = max((len(asked.intersection(terms(each["text"]))), each["text"]) for each in case["passages"])
    return reply("answered", sentence(case, text)) if 3 * count >= len(asked) else reply("not_stated")

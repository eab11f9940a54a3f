"""Teach a model to tell an answer from a near miss. fitting/lessons/README.md gives the commands."""

import argparse
import hashlib
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save
from tokenizers import Encoding
from torch.nn import functional

from fitting.courses import course_lessons
from fitting.lesson_files import GATHERED, Lesson, lessons
from fitting.network import Network
from konkyo.base.text import LANGUAGES, Language, language_of
from konkyo.language.terms import terms
from konkyo.models.pairs import for_assessor
from konkyo.models.settings import ROLES, TUNINGS, Checkpoint, ModelSettings, Role

LEARNING_RATE = 1e-3
RANK = 16
WARM_UP_STEPS = 30
AFTER_ANOTHER = 0.1
"""The share of a group's questions that are put after an unrelated one, as in a conversation."""


class Recipe(NamedTuple):
    frozen_layers: int
    questions: int
    """In each step."""
    near_misses: int
    """For each question."""
    temperature: float
    """A reranker's logits start far too wide to be log-odds, and narrowing them would undo what it knows."""


RECIPES: dict[tuple[Language, Role], Recipe] = {
    ("en", "reranker"): Recipe(2, 8, 2, 2.0),
    ("en", "assessor"): Recipe(2, 8, 2, 1.0),
    ("ja", "embedder"): Recipe(2, 32, 0, 0.05),
    ("ja", "reranker"): Recipe(2, 8, 2, 2.0),
    ("ja", "assessor"): Recipe(4, 8, 1, 1.0),
}


class Example(NamedTuple):
    """One question's inputs. The answer, if it has one, is first. For an embedder, the question itself is last."""

    inputs: list[Encoding]
    answered: bool


def in_conversation(taught: list[Lesson]) -> Iterator[Lesson]:
    """The question before is mostly from the same group, so its answer is among the near misses."""
    for before, lesson in pairwise(sorted(taught, key=lambda lesson: language_of(lesson.question))):
        follows = random.random() < AFTER_ANOTHER and before.answers != lesson.answers
        yield lesson._replace(question=f"{before.question} {lesson.question}") if follows else lesson


def nearest_first(lesson: Lesson) -> Lesson:
    """By the words that they share with the question, with some chance in it."""
    asked = set(terms(lesson.question))
    nearest = sorted(lesson.near_misses, key=lambda text: -len(asked.intersection(terms(text))) - 2 * random.random())
    return lesson._replace(answers=random.sample(lesson.answers, len(lesson.answers)), near_misses=nearest)


def drawn(language: Language, source: str) -> list[Lesson]:
    """`source` is a kind, or a kind and how many of its questions to draw: "work:500"."""
    kind, _, count = source.partition(":")
    if kind == "courses":
        taught = list(course_lessons(language))
    else:
        grouped = GATHERED[kind]() if kind in GATHERED else lessons(language, kind)
        taught = list(map(nearest_first, in_conversation(list(grouped))))
    return random.sample(taught, min(int(count or len(taught)), len(taught)))


def examples(
    network: Network, checkpoint: Checkpoint, role: Role, most: int, taught: list[Lesson]
) -> Iterator[Example]:
    encode = network.tokenizer.encode
    for question, answers, near_misses in taught:
        texts = answers[:1] + near_misses[:most]
        if role != "embedder":
            pairs = (
                for_assessor(checkpoint, question, text) if role == "assessor" else (question, text) for text in texts
            )
            yield Example([encode(*pair) for pair in pairs], bool(answers))
        elif answers:
            yield Example(
                [encode(checkpoint.passage_prefix + answers[0]), encode(checkpoint.query_prefix + question)], True
            )


def outputs_of(network: Network, inputs: list[Encoding]) -> torch.Tensor:
    """Inputs of like lengths go together, so that little time is spent on padding."""
    order, runs = sorted(range(len(inputs)), key=lambda at: len(inputs[at])), [[]]
    for at in order:
        if sum(len(inputs[at]) - len(each) for each in runs[-1]) > 60:
            runs.append([])
        runs[-1].append(inputs[at])
    return torch.cat([network.outputs(run) for run in runs])[torch.tensor(order).argsort()]


def judging_loss(logits: torch.Tensor, batch: list[Example]) -> torch.Tensor:
    """Each logit should say whether its text answers, and an answer should stand above its near misses."""
    wanted = [float(example.answered and at == 0) for example in batch for at in range(len(example.inputs))]
    lists = logits.split([len(example.inputs) for example in batch])
    order = sum(-each.log_softmax(0)[0] for each, example in zip(lists, batch, strict=True) if example.answered)
    return functional.binary_cross_entropy_with_logits(logits, torch.tensor(wanted)) + order / len(batch) / 2


def batches(taught: list[Example], size: int) -> list[list[Example]]:
    """Of like lengths."""
    shuffled, found = random.sample(taught, len(taught)), []
    for start in range(0, len(shuffled), size * 40):
        near = sorted(shuffled[start : start + size * 40], key=lambda example: max(map(len, example.inputs)))
        found += [near[at : at + size] for at in range(0, len(near), size)]
    return random.sample(found, len(found))


def train(network: Network, role: Role, steps: list[list[Example]], rate: float, temperature: float) -> None:
    matrices, losses = list(network.matrices.values()), []
    optimiser = torch.optim.AdamW(matrices, rate, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / len(steps))
    )
    for step, batch in enumerate(steps, 1):
        outputs = outputs_of(network, [each for example in batch for each in example.inputs])
        if role == "embedder":
            # The other questions' answers are the near misses.
            loss = functional.cross_entropy(outputs[1::2] @ outputs[::2].T / temperature, torch.arange(len(batch)))
        else:
            loss = judging_loss(outputs / temperature, batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(matrices, 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 100 == 0:
            print(f"step {step} of {len(steps)}: loss {sum(losses[-100:]) / 100:.3f}", flush=True)


def write(network: Network, prefix: str, folder: Path) -> str:
    """The name holds a digest, so that a trace pins these very weights."""
    data = save({name: matrix.detach().half() for name, matrix in network.matrices.items()})
    name = f"{prefix}-{hashlib.sha256(data).hexdigest()[:12]}"
    (folder / f"{name}.safetensors").write_bytes(data)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting.tuning", description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("role", choices=ROLES)
    parser.add_argument("kinds", nargs="+", help="of lessons, by how their files' names begin; KIND:N draws N of them")
    parser.add_argument("--resume", type=Path, help="the tuning to start from")
    parser.add_argument("--rate", type=float, default=LEARNING_RATE)
    parser.add_argument("--out", type=Path, default=TUNINGS)
    options = parser.parse_args()
    random.seed(" ".join(options.kinds))
    torch.manual_seed(0)
    checkpoint = ModelSettings().checkpoints()[f"{options.language}.{options.role}"]
    recipe = RECIPES.get((options.language, options.role)) or parser.error("That model is not tuned.")
    network = Network(checkpoint, RANK, recipe.frozen_layers, torch.bfloat16)
    if options.resume:
        network.resume(options.resume)
    taught = [lesson for kind in options.kinds for lesson in drawn(options.language, kind)]
    steps = batches(list(examples(network, checkpoint, options.role, recipe.near_misses, taught)), recipe.questions)
    train(network, options.role, steps, options.rate, recipe.temperature)
    name = write(network, f"{options.language}-{options.role}", options.out)
    print(f'Set tuning="{name}" in konkyo/models/settings.py, delete the old file, and run python -m fitting.')


if __name__ == "__main__":
    main()

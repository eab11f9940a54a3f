"""Teach a reranker or an assessor to tell an answer from a near miss. fitting/lessons/README.md gives the commands.

The model is frozen. What is learnt is a pair of thin matrices beside each large one in its upper layers (LoRA; Hu et
al. 2021), small enough to ship in the package.
"""

import argparse
import hashlib
import random
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch
import transformers
from safetensors.torch import load_file, save

from fitting.lesson_files import GATHERED, Lesson, lessons
from konkyo.base.text import LANGUAGES, Language, language_of
from konkyo.language.terms import terms
from konkyo.models.pairs import for_assessor
from konkyo.models.settings import MAX_TOKENS, TUNINGS, Checkpoint, ModelSettings, Role

LEARNING_RATE = 1e-3
WARM_UP_STEPS = 30
QUESTIONS_PER_STEP = 8
AFTER_ANOTHER = 0.1
"""The share of questions that are put after an unrelated one, as in a conversation."""


class Recipe(NamedTuple):
    rank: int
    matrices: str
    near_misses: int
    """For each question, in each round."""
    temperature: float
    """A reranker's logits start far too wide to be log-odds, and narrowing them would undo what it knows."""


RECIPES = {
    "reranker": Recipe(16, r"\w+\.(encoder\.layer\.(?:[2-9]|1\d)\..+)", 2, 2.0),
    # DeBERTa also puts its distances through the query and key matrices, and conversion works that out in advance.
    "assessor": Recipe(8, r"\w+\.(encoder\.layer\.(?:[4-9]|1\d)\.(?!.*(?:query|key)).+)", 1, 1.0),
}


class Example(NamedTuple):
    """One question's inputs. The answer, if it has one, is first."""

    inputs: list[list[int]]
    answered: bool


class Tuned(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(frozen.in_features, rank) / frozen.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(rank, frozen.out_features))

    def forward(self, value: torch.Tensor) -> torch.Tensor:
        rows = value.flatten(0, -2)
        changed = torch.addmm(self.frozen(rows), rows @ self.down.to(rows.dtype), self.up.to(rows.dtype))
        return changed.unflatten(0, value.shape[:-1])


def attention(
    _: torch.nn.Module,
    queries: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    mask: torch.Tensor,
    **__: object,
) -> tuple[torch.Tensor, None]:
    """In float32: on a CPU, its gradient in bfloat16 takes as long as all the rest of a step."""
    attended = torch.nn.functional.scaled_dot_product_attention(queries.float(), keys.float(), values.float(), mask)
    return attended.to(queries.dtype).transpose(1, 2), None


transformers.AttentionInterface.register("sdpa", attention)


class Scorer:
    """The same sums as the converted graph, in torch."""

    def __init__(self, checkpoint: Checkpoint, role: Role, dtype: torch.dtype) -> None:
        self._role, self.recipe = role, RECIPES[role]
        self._checkpoint, pinned = checkpoint, {"revision": checkpoint.revision}
        [architecture] = transformers.AutoConfig.from_pretrained(checkpoint.repo, **pinned).architectures
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.repo, **pinned)
        self._model = getattr(transformers, architecture).from_pretrained(checkpoint.repo, dtype=dtype, **pinned)
        self._model.eval().requires_grad_(False)
        self.matrices: dict[str, torch.nn.Parameter] = {}
        for path, module in list(self._model.named_modules()):
            if isinstance(module, torch.nn.Linear) and (match := re.fullmatch(self.recipe.matrices, path)):
                self._model.set_submodule(path, tuned := Tuned(module, self.recipe.rank))
                self.matrices |= {f"{match[1]}.down": tuned.down, f"{match[1]}.up": tuned.up}

    def resume(self, tuning: Path) -> None:
        for name, matrix in load_file(tuning).items():
            self.matrices[name].data.copy_(matrix)

    def tokens(self, question: str, text: str) -> list[int]:
        pair = for_assessor(self._checkpoint, question, text) if self._role == "assessor" else (question, text)
        return self._tokenizer(*pair, truncation=True, max_length=MAX_TOKENS).input_ids

    def logits(self, inputs: list[list[int]]) -> torch.Tensor:
        # Few distinct shapes, as torch compiles a kernel for each.
        batch = self._tokenizer.pad({"input_ids": inputs}, pad_to_multiple_of=8, return_tensors="pt")
        if self._model.config.model_type == "bert":
            separators = (batch.input_ids == self._tokenizer.sep_token_id).long()
            batch["token_type_ids"] = (separators.cumsum(1) - separators).clamp(max=1)
        output = self._model(**batch)
        if self._role == "reranker":
            return output.logits[:, 0].float()
        if "logits" in output:
            return output.logits[:, 0].float() - output.logits[:, 1].float()
        ends = (
            torch.stack([output.start_logits, output.end_logits]).float().masked_fill(batch.attention_mask == 0, -1e4)
        )
        return (ends[..., 1:].logsumexp(-1) - ends[..., 0]).mean(0) / 2


def in_conversation(taught: list[Lesson]) -> Iterator[Lesson]:
    """The question before is mostly from the same group, so its answer is among the near misses."""
    for before, lesson in pairwise(sorted(taught, key=lambda lesson: language_of(lesson.question))):
        follows = random.random() < AFTER_ANOTHER and before.answers != lesson.answers
        yield lesson._replace(question=f"{before.question} {lesson.question}") if follows else lesson


def examples(scorer: Scorer, taught: list[Lesson]) -> Iterator[Example]:
    """Near misses are drawn by the words that they share with the question, with some chance in it."""
    for question, answers, near_misses in in_conversation(taught):
        asked = set(terms(question))
        nearest = sorted(near_misses, key=lambda text: -len(asked.intersection(terms(text))) - 2 * random.random())
        texts = random.sample(answers, min(len(answers), 1)) + nearest[: scorer.recipe.near_misses]
        yield Example([scorer.tokens(question, text) for text in texts], bool(answers))


def batches(shuffled: list[Example]) -> Iterator[list[Example]]:
    """Of like lengths, so that little time goes on padding."""
    span = QUESTIONS_PER_STEP * 40
    for start in range(0, len(shuffled), span):
        near = sorted(shuffled[start : start + span], key=lambda example: max(map(len, example.inputs)))
        cut = [near[at : at + QUESTIONS_PER_STEP] for at in range(0, len(near), QUESTIONS_PER_STEP)]
        yield from random.sample(cut, len(cut))


def loss_of(scorer: Scorer, batch: list[Example]) -> torch.Tensor:
    """Each logit should say whether its text answers, and an answer should stand above its near misses."""
    logits = scorer.logits([ids for example in batch for ids in example.inputs]) / scorer.recipe.temperature
    wanted = [float(example.answered and at == 0) for example in batch for at in range(len(example.inputs))]
    lists = logits.split([len(example.inputs) for example in batch])
    order = sum(-each.log_softmax(0)[0] for each, example in zip(lists, batch, strict=True) if example.answered)
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor(wanted)) + order / len(batch) / 2


def train(scorer: Scorer, steps: list[list[Example]], rate: float) -> None:
    matrices, losses = list(scorer.matrices.values()), []
    optimiser = torch.optim.AdamW(matrices, rate, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / len(steps))
    )
    for step, batch in enumerate(steps, 1):
        loss = loss_of(scorer, batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(matrices, 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            print(f"step {step} of {len(steps)}: loss {sum(losses[-50:]) / 50:.3f}", flush=True)


def write(scorer: Scorer, prefix: str, folder: Path) -> str:
    """The name holds a digest, so that a trace pins these very weights."""
    data = save({name: matrix.detach().half() for name, matrix in scorer.matrices.items()})
    name = f"{prefix}-{hashlib.sha256(data).hexdigest()[:12]}"
    (folder / f"{name}.safetensors").write_bytes(data)
    return name


def drawn(language: Language, source: str) -> list[Lesson]:
    """`source` is a kind, or a kind and how many of its questions to draw: "work:500"."""
    kind, _, count = source.partition(":")
    taught = list(GATHERED[kind]() if kind in GATHERED else lessons(language, kind))
    places = random.sample(range(len(taught)), min(int(count or len(taught)), len(taught)))
    return [taught[place] for place in sorted(places)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting.tuning", description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("role", choices=RECIPES)
    parser.add_argument("kinds", nargs="+", help="of lessons, by how their files' names begin; KIND:N draws N of them")
    parser.add_argument("--resume", type=Path, help="the tuning to start from")
    parser.add_argument("--rate", type=float, default=LEARNING_RATE)
    parser.add_argument("--out", type=Path, default=TUNINGS)
    options = parser.parse_args()
    random.seed(" ".join(options.kinds))
    torch.manual_seed(0)
    scorer = Scorer(getattr(getattr(ModelSettings(), options.language), options.role), options.role, torch.bfloat16)
    if options.resume:
        scorer.resume(options.resume)
    taught = [example for kind in options.kinds for example in examples(scorer, drawn(options.language, kind))]
    train(scorer, list(batches(random.sample(taught, len(taught)))), options.rate)
    name = write(scorer, f"{options.language}-{options.role}", options.out)
    print(f'Set tuning="{name}" in konkyo/models/settings.py, delete the old file, and run python -m fitting.')


if __name__ == "__main__":
    main()

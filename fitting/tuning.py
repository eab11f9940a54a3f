"""Teach an assessor to tell an answer from a near miss. fitting/lessons/README.md gives the commands.

The model is frozen. What is learnt is a pair of thin matrices beside each large one in its upper layers (LoRA; Hu et
al. 2021), small enough to ship in the package.
"""

import argparse
import hashlib
import random
import re
from collections.abc import Iterator

import torch
import transformers
from safetensors.torch import load_file, save

from fitting.lesson_files import Lesson, lessons
from konkyo.base.text import LANGUAGES
from konkyo.language.terms import terms
from konkyo.models.pairs import for_assessor
from konkyo.models.settings import MAX_TOKENS, TUNINGS, Checkpoint, ModelSettings

RANK = 8
LEARNING_RATE = 1e-3
WARM_UP_STEPS = 30
BATCH = 16
# DeBERTa also puts its table of distances through the query and key matrices, and conversion works that out in advance.
TUNED = re.compile(r"\w+\.(encoder\.layer\.(?:[4-9]|1\d)\.(?!.*(?:query|key)).+)")

Example = tuple[list[int], bool]


class Tuned(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(frozen.in_features, RANK) / frozen.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(RANK, frozen.out_features))

    def forward(self, value: torch.Tensor) -> torch.Tensor:
        rows = value.flatten(0, -2)
        changed = torch.addmm(self.frozen(rows), rows @ self.down.to(rows.dtype), self.up.to(rows.dtype))
        return changed.unflatten(0, value.shape[:-1])


class Assessor:
    """The same sums as the converted graph, in torch."""

    def __init__(self, checkpoint: Checkpoint, dtype: torch.dtype) -> None:
        self._checkpoint, pinned = checkpoint, {"revision": checkpoint.revision}
        [architecture] = transformers.AutoConfig.from_pretrained(checkpoint.repo, **pinned).architectures
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.repo, **pinned)
        self._model = getattr(transformers, architecture).from_pretrained(checkpoint.repo, dtype=dtype, **pinned)
        self._model.eval().requires_grad_(False)
        self.matrices: dict[str, torch.nn.Parameter] = {}
        for path, module in list(self._model.named_modules()):
            if isinstance(module, torch.nn.Linear) and (match := TUNED.fullmatch(path)):
                self._model.set_submodule(path, tuned := Tuned(module))
                self.matrices |= {f"{match[1]}.down": tuned.down, f"{match[1]}.up": tuned.up}

    def resume(self) -> None:
        for name, matrix in load_file(TUNINGS / f"{self._checkpoint.tuning}.safetensors").items():
            self.matrices[name].data.copy_(matrix)

    def tokens(self, question: str, text: str) -> list[int]:
        pair = for_assessor(self._checkpoint, question, text)
        return self._tokenizer(*pair, truncation=True, max_length=MAX_TOKENS).input_ids

    def logits(self, inputs: list[list[int]]) -> torch.Tensor:
        # Few distinct shapes, as torch compiles a kernel for each.
        batch = self._tokenizer.pad({"input_ids": inputs}, pad_to_multiple_of=8, return_tensors="pt")
        output = self._model(**batch)
        if "logits" in output:
            return output.logits[:, 0].float() - output.logits[:, 1].float()
        ends = (
            torch.stack([output.start_logits, output.end_logits]).float().masked_fill(batch.attention_mask == 0, -1e4)
        )
        return (ends[..., 1:].logsumexp(-1) - ends[..., 0]).mean(0) / 2


def pairs(taught: list[Lesson], rounds: int) -> Iterator[tuple[str, str, bool]]:
    """In each round a question comes with one answer and one near miss. The nearest miss is kept for the last."""
    for to_come in reversed(range(rounds)):
        for question, answers, near_misses in random.sample(taught, len(taught)):
            asked = set(terms(question))
            nearest = sorted(near_misses, key=lambda text: -len(asked.intersection(terms(text))))
            yield from ((question, text, True) for text in random.sample(answers, min(len(answers), 1)))
            yield from ((question, text, False) for text in nearest[to_come : to_come + 1])


def batches(examples: list[Example]) -> Iterator[list[Example]]:
    """Of like lengths, so that little time goes on padding."""
    for start in range(0, len(examples), BATCH * 20):
        near = sorted(examples[start : start + BATCH * 20], key=lambda example: len(example[0]))
        cut = [near[at : at + BATCH] for at in range(0, len(near), BATCH)]
        yield from random.sample(cut, len(cut))


def train(assessor: Assessor, steps: list[list[Example]]) -> None:
    matrices, losses = list(assessor.matrices.values()), []
    optimiser = torch.optim.AdamW(matrices, LEARNING_RATE, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / len(steps))
    )
    for step, batch in enumerate(steps, 1):
        logits, wanted = assessor.logits([ids for ids, _ in batch]), torch.tensor([float(right) for _, right in batch])
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(matrices, 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            print(f"step {step} of {len(steps)}: loss {sum(losses[-50:]) / 50:.3f}", flush=True)


def write(assessor: Assessor, language: str) -> str:
    """The name holds a digest, so that a trace pins these very weights."""
    data = save({name: matrix.detach().half() for name, matrix in assessor.matrices.items()})
    name = f"{language}-{hashlib.sha256(data).hexdigest()[:12]}"
    (TUNINGS / f"{name}.safetensors").write_bytes(data)
    return name


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m fitting.tuning", description=__doc__)
    parser.add_argument("language", choices=LANGUAGES)
    parser.add_argument("kinds", nargs="+", help="of lessons, by the first word of their files' names")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--resume", action="store_true", help="start from the tuning that the settings name")
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    assessor = Assessor(getattr(ModelSettings(), options.language).assessor, torch.bfloat16)
    if options.resume:
        assessor.resume()
    taught = pairs(list(lessons(options.language, options.kinds)), options.rounds)
    train(assessor, list(batches([(assessor.tokens(question, text), right) for question, text, right in taught])))
    name = write(assessor, options.language)
    print(f'Set tuning="{name}" in konkyo/models/settings.py, delete the old file, and run python -m fitting.')


if __name__ == "__main__":
    main()

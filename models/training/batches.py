"""Examples to batches, and a batch to its loss."""

import random
from collections.abc import Iterator
from typing import TypedDict

import torch
from torch.nn.utils.rnn import pad_sequence

# This many batches at a time are cut from rows sorted by length, so that little is padding.
POOL = 25
# A larger batch goes through the model in parts. This is the paper's 8 posts of 512 tokens, for 16 GB.
PART_TOKENS = 4096


class Example(TypedDict):
    input: list[int]
    labels: list[int]


Batch = list[Example]


def make_batches(examples: list[Example], size: int, epoch: int) -> list[Batch]:
    """The first pass keeps the rows' order from pool to pool: the best come first, and time may run out."""
    chance = random.Random(epoch)
    ordered = chance.sample(examples, len(examples)) if epoch else examples
    batches: list[Batch] = []
    for start in range(0, len(ordered), POOL * size):
        rows = sorted(ordered[start : start + POOL * size], key=lambda example: len(example["input"]))
        pool = [rows[i : i + size] for i in range(0, len(rows), size)]
        batches += chance.sample(pool, len(pool))
    return batches


def has_bfloat(device: str) -> bool:
    """Whether the device multiplies bfloat16 natively. T5 overflows in float16, so others stay in float32."""
    if device == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return bool(torch.cuda.is_bf16_supported(including_emulation=False))


def part_losses(model: torch.nn.Module, batch: Batch, device: str) -> Iterator[torch.Tensor]:
    """The loss of each part of the batch, summed over its titles' tokens."""
    size = max(1, PART_TOKENS // max((len(example["input"]) for example in batch), default=1))
    bfloat = has_bfloat(device)
    for part in (batch[i : i + size] for i in range(0, len(batch), size)):
        inputs = pad([example["input"] for example in part], -1).to(device)
        labels = pad([example["labels"] for example in part], -100).to(device)
        with torch.autocast(torch.device(device).type, torch.bfloat16, enabled=bfloat):
            out = model(input_ids=inputs.clamp(min=0), attention_mask=inputs >= 0, labels=labels)
        yield out.loss * title_tokens(part)


def title_tokens(batch: Batch) -> int:
    return sum(len(example["labels"]) for example in batch)


def pad(rows: list[list[int]], value: int) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)

"""The gradient step behind `titlesmith train`, which prepares the job: fit.py WORK_FOLDER OUT_FILE."""

import json
import random
import sys
import time
from pathlib import Path
from typing import Any, TypedDict

import torch
from adapter import Adapter
from safetensors.torch import save_file
from torch.nn.utils.rnn import pad_sequence
from transformers import T5Config, T5ForConditionalGeneration

BATCH = 16
# Batches are cut from pools of this many, sorted by length, so that little is padding.
POOL = 50 * BATCH
CHECKPOINT_SECONDS = 60


class Example(TypedDict):
    input: list[int]
    labels: list[int]


def load_base(folder: str) -> T5ForConditionalGeneration:
    # One pass over the rows does not overfit, and dropout is slow on a CPU.
    config = T5Config.from_pretrained(folder, dropout_rate=0.0)
    if config.dense_act_fn == "gelu_new":
        config.dense_act_fn = "gelu_pytorch_tanh"  # the same function, fused
    return T5ForConditionalGeneration.from_pretrained(folder, config=config, dtype=torch.float32)


def make_batches(examples: list[Example], seed: int) -> list[list[Example]]:
    batches: list[list[Example]] = []
    for start in range(0, len(examples), POOL):
        pool = sorted(examples[start : start + POOL], key=lambda example: len(example["input"]))
        batches += [pool[i : i + BATCH] for i in range(0, len(pool), BATCH)]
    random.Random(seed).shuffle(batches)
    return batches


def pad(rows: list[list[int]], value: int, device: str) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=value).to(device)


def batch_loss(model: torch.nn.Module, batch: list[Example], device: str) -> torch.Tensor:
    inputs = pad([example["input"] for example in batch], -1, device)
    labels = pad([example["labels"] for example in batch], -100, device)
    output = model(input_ids=inputs.clamp(min=0), attention_mask=inputs >= 0, labels=labels, use_cache=False)
    loss: torch.Tensor = output.loss
    return loss


def fit(job: dict[str, Any], checkpoint: Path, out: Path) -> None:
    torch.manual_seed(job["seed"])
    torch.set_flush_denormal(True)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = Adapter(load_base(job["base"]), job["rank"], job["pieces"]).to(device).train()
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), betas=(0.9, 0.98), weight_decay=0.0)
    batches = make_batches(job["examples"], job["seed"])

    first = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        first = saved["step"]
        print(f"Resuming at step {first}", flush=True)

    started = saved_at = time.monotonic()
    losses: list[float] = []
    warm_up = max(1, len(batches) // 25)
    for step, batch in enumerate(batches[first:], first + 1):
        for group in optimizer.param_groups:
            group["lr"] = job["learningRate"] * min(step / warm_up, 1 - (step - 1) / len(batches))
        loss = batch_loss(model, batch, device)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())

        now = time.monotonic()
        if now - saved_at > CHECKPOINT_SECONDS or step in (first + 1, len(batches)):
            draft = checkpoint.with_suffix(".draft")
            torch.save({"weights": trained, "optimizer": optimizer.state_dict(), "step": step}, draft)
            draft.replace(checkpoint)
            minutes = (now - started) / (step - first) * (len(batches) - step) / 60
            mean = sum(losses) / len(losses)
            print(f"Step {step} of {len(batches)}: loss {mean:.3f}, {minutes:.0f} min left", flush=True)
            saved_at, losses = now, []

    save_file(model.tensors(), out)


if __name__ == "__main__":
    work = Path(sys.argv[1])
    fit(json.loads((work / "job.json").read_text("utf-8")), work / "checkpoint.pt", Path(sys.argv[2]))

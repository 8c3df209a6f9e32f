"""The gradient steps behind `titlesmith train`, which prepares the job: fit.py WORK_FOLDER."""

import json
import math
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from adapter import Adapter
from batches import Batch, has_bfloat, make_batches, part_losses, title_tokens
from safetensors.torch import load_file, save_file
from team import Team
from transformers import T5Config, T5ForConditionalGeneration
from whole import Whole

WARM_UP = 0.04
CHECKPOINT_SECONDS = 60


@dataclass
class Place:
    """How far a run has come."""

    step: int = 0
    seconds: float = 0
    best_loss: float = math.inf
    stopped: bool = False


def load_model(job: dict[str, Any], device: str) -> Adapter | Whole:
    config = T5Config.from_pretrained(job["base"], use_cache=False)
    if job["epochs"] == 1:
        config.dropout_rate = 0.0  # One pass does not overfit, and dropout is slow on a CPU.
    if config.dense_act_fn == "gelu_new":
        config.dense_act_fn = "gelu_pytorch_tanh"  # the same function, fused
    # On a CPU, the fused attention's backward pass is the slower one.
    attention = "eager" if device == "cpu" else "sdpa"
    base = T5ForConditionalGeneration.from_pretrained(
        job["base"], config=config, dtype=torch.float32, attn_implementation=attention
    )
    if job["full"]:
        return Whole(base, job["pieces"])
    adapter = Adapter(base, job["rank"], job["pieces"])
    if job["start"]:
        adapter.start_from(load_file(job["start"]))
    if has_bfloat(device):
        adapter.halve_frozen()
    return adapter


class Run:
    def __init__(self, work: Path, team: Team) -> None:
        self.work, self.team = work, team
        with (work / "job.jsonl").open(encoding="utf-8") as lines:
            self.job, *examples = map(json.loads, lines)
        torch.manual_seed(self.job["seed"])
        self.model = load_model(self.job, team.device).to(team.device).train()
        self.trained = {name: each for name, each in self.model.named_parameters() if each.requires_grad}
        self.optimizer = torch.optim.AdamW(self.trained.values(), betas=(0.9, 0.98), weight_decay=0.0)
        epochs = [make_batches(examples, self.job["batch"], i) for i in range(self.job["epochs"])]
        self.batches = [batch for epoch in epochs for batch in epoch]
        self.epoch_steps = len(epochs[0])
        self.place = Place()

    def progress(self) -> float:
        """From 0 to 1, by steps or by time, whichever runs out first."""
        limit: float = 60 * (self.job["minutes"] or math.inf)
        return max(self.place.step / len(self.batches), self.place.seconds / limit)

    def fit(self) -> None:
        self.resume()
        saved_at = -math.inf
        losses: list[float] = []
        while not self.place.stopped:
            losses.append(self.step(self.batches[self.place.step]))
            if self.progress() >= 1 or self.place.step % self.epoch_steps == 0:
                self.end_epoch()
            if self.place.seconds - saved_at > CHECKPOINT_SECONDS and not self.place.stopped:
                self.save_checkpoint()
                done, mean = self.progress(), sum(losses) / len(losses)
                minutes = self.place.seconds * (1 / done - 1) / 60
                self.team.say(f"{done:.0%}, step {self.place.step}: loss {mean:.3f}, {minutes:.0f} min left")
                saved_at, losses = self.place.seconds, []

    def step(self, batch: Batch) -> float:
        started = time.monotonic()
        for group in self.optimizer.param_groups:
            group["lr"] = self.job["learningRate"] * min(0.1 + self.progress() / WARM_UP, 1 - self.progress())
        loss = 0.0
        for part in part_losses(self.model, self.team.share(batch), self.team.device):
            torch.autograd.backward(part / title_tokens(batch))
            loss += part.item() / title_tokens(batch)
        self.team.add_gradients(self.trained.values())
        torch.nn.utils.clip_grad_norm_(self.trained.values(), 1.0, error_if_nonfinite=True)
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.place.step += 1
        # One clock for all, so that all take the same steps.
        self.place.seconds += self.team.total(time.monotonic() - started) / self.team.size
        return self.team.total(loss)

    def end_epoch(self) -> None:
        """Keeps the weights if they are the best so far on the held-out posts, and else stops early."""
        self.model.eval()
        held_out = self.job["heldOut"]
        with torch.no_grad():
            batches = make_batches(self.team.share(held_out), self.job["batch"], 0)
            parts = [
                part.item() for each in batches for part in part_losses(self.model, each, self.team.device)
            ]
        self.model.train()
        loss = self.team.total(float(sum(parts))) / title_tokens(held_out)
        self.team.say(f"Loss on held-out posts after step {self.place.step}: {loss:.3f}")
        better = loss < self.place.best_loss
        self.place.stopped = self.progress() >= 1 or not better
        if better:
            self.place.best_loss = loss
        if better and self.team.rank == 0:
            save_file(self.model.tensors(), self.work / "weights.safetensors")
            posts = sum(len(batch) for batch in self.batches[: min(self.place.step, self.epoch_steps)])
            result = {"posts": posts, "steps": self.place.step, "seconds": self.place.seconds, "loss": loss}
            (self.work / "result.json").write_text(json.dumps(result))

    def save_checkpoint(self) -> None:
        if self.team.rank == 0:
            state = {"weights": self.trained, "optimizer": self.optimizer.state_dict(), **asdict(self.place)}
            torch.save(state, self.work / "draft.pt")
            (self.work / "draft.pt").replace(self.work / "checkpoint.pt")

    def resume(self) -> None:
        if (self.work / "checkpoint.pt").exists():
            saved = torch.load(self.work / "checkpoint.pt", map_location=self.team.device)
            self.model.load_state_dict(saved.pop("weights"), strict=False)
            self.optimizer.load_state_dict(saved.pop("optimizer"))
            self.place = Place(**saved)
            self.team.say(f"Resuming at step {self.place.step}")


if __name__ == "__main__":
    # Else it draws bars and warns that flan-t5's output layer is not tied, which is as it should be.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_flush_denormal(True)
    members = Team()
    members.say(f"Training on {f'{members.size} GPU(s)' if members.device != 'cpu' else 'the CPU'}")
    Run(Path(sys.argv[1]), members).fit()
    members.leave()

"""One process for each GPU, each working on its share of every batch."""

import os
import sys
from collections.abc import Iterable

import torch
from batches import Batch
from torch import distributed


class Team:
    def __init__(self) -> None:
        gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
        if gpus > 1 and "RANK" not in os.environ:
            launcher = ["-m", "torch.distributed.run", "--standalone", f"--nproc-per-node={gpus}"]
            os.execv(sys.executable, [sys.executable, *launcher, *sys.argv])
        self.rank = int(os.environ.get("RANK", 0))
        self.size = int(os.environ.get("WORLD_SIZE", 1))
        self.device = f"cuda:{self.rank}" if gpus else "cpu"
        if gpus:
            torch.cuda.set_device(self.rank)
        if self.size > 1:
            distributed.init_process_group()

    def share(self, batch: Batch) -> Batch:
        return batch[self.rank :: self.size]

    def total(self, value: float) -> float:
        tensor = torch.tensor(value, device=self.device)
        if self.size > 1:
            distributed.all_reduce(tensor)
        return tensor.item()

    def add_gradients(self, weights: Iterable[torch.Tensor]) -> None:
        if self.size == 1:
            return
        for weight in weights:
            if weight.grad is None:
                weight.grad = torch.zeros_like(weight)
            distributed.all_reduce(weight.grad)

    def say(self, text: str) -> None:
        if self.rank == 0:
            print(text, flush=True)

    def leave(self) -> None:
        if self.size > 1:
            distributed.destroy_process_group()

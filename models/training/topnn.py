"""ToPNN (CoSTop, section 4), behind `titlesmith costop topnn`: topnn.py WORK_FOLDER."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch
from batches import Batch, has_bfloat, pad
from run import run_job
from safetensors.torch import load_file
from torch import Tensor, nn

# As in src/summary/topnn/vocabulary.ts.
UNKNOWN, START = 0, 1


class Memory(NamedTuple):
    states: Tensor  # [batch, length, width]
    mask: Tensor  # [batch, length], added to the scores


class Encoder(nn.Module):
    def __init__(self, words: int, embedding: int, width: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, embedding)
        self.gru = nn.GRU(embedding, width, batch_first=True)

    def forward(self, ids: Tensor) -> tuple[Memory, Tensor]:
        """`ids` are padded with -1. Also returns each row's last state."""
        states, _ = self.gru(self.embed(ids.clamp(min=0)))
        last = states[torch.arange(len(ids)), (ids >= 0).sum(1) - 1]
        return Memory(states.contiguous(), torch.where(ids < 0, -1e4, 0.0)), last


class ToPNN(nn.Module):
    """The paper's dense layers on the encoders' states are linear, so `query` and `cell` absorb them."""

    def __init__(self, shape: dict[str, Any]) -> None:
        super().__init__()
        self.width, self.words = shape["width"], shape["summaryWords"]
        self.encoders = nn.ModuleDict({"code": Encoder(shape["codeWords"], 100, self.width)})
        if shape["topics"]:
            self.encoders["topics"] = Encoder(shape["topics"], 10, self.width)
        contexts, state = len(self.encoders) * self.width, 2 * self.width
        self.embed = nn.Embedding(self.words, 100)
        self.query = nn.Linear(100 + state, contexts)
        self.cell = nn.GRUCell(100 + contexts, state)
        self.output = nn.Linear(state, self.words)
        self.switch = nn.Linear(100 + contexts + state, 1) if shape["pointer"] else None

    def encode(self, inputs: dict[str, Tensor]) -> tuple[list[Memory], Tensor]:
        """Also returns the decoder's first state, half of which is zero without topics."""
        memories, last = zip(*(encoder(inputs[name]) for name, encoder in self.encoders.items()), strict=True)
        state = torch.cat(last, -1).float()
        return list(memories), nn.functional.pad(state, (0, 2 * self.width - state.shape[1]))

    def step(self, memories: list[Memory], word: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From the last word's embedding: the new state, the cell's input, and the attention on the code."""
        queries = self.query(torch.cat([word, state], -1)).split(self.width, -1)
        attention, parts = [], [word]
        for (states, mask), query in zip(memories, queries, strict=True):
            attention.append(((states * query[:, None]).sum(-1) / self.width**0.5 + mask).softmax(-1))
            parts.append((states * attention[-1][..., None].to(states.dtype)).sum(1))
        cell_input = torch.cat(parts, -1)
        return self.cell(cell_input, state), cell_input, attention[0]

    def generating(self, state: Tensor, cell_input: Tensor) -> Tensor:
        """The paper's p_gen."""
        if self.switch is None:
            return torch.ones_like(state[:, 0]).float()
        return torch.sigmoid(self.switch(torch.cat([cell_input, state], -1)).float())[:, 0]

    def embedded(self, ids: Tensor) -> Any:
        """A word that could only be copied has no embedding of its own."""
        return self.embed(torch.where((ids < 0) | (ids >= self.words), UNKNOWN, ids))

    def forward(self, inputs: dict[str, Tensor], copies: Tensor, labels: Tensor) -> Any:
        """The probability of each label. Rows come longest summary first, so that finished ones drop off."""
        memories, state = self.encode(inputs)
        words = self.embedded(nn.functional.pad(labels[:, :-1], (1, 0), value=START))
        steps = []
        for word, label in zip(words.unbind(1), labels.unbind(1), strict=True):
            rows = int((label >= 0).sum())
            if rows < len(state):
                memories = [Memory(states[:rows], mask[:rows]) for states, mask in memories]
            state, cell_input, attention = self.step(memories, word[:rows], state[:rows])
            copied = (attention * (copies[:rows] == label[:rows, None])).sum(-1)
            steps.append((state, cell_input, copied, label[:rows]))
        state, cell_input, copied, label = map(torch.cat, zip(*steps, strict=True))
        known = label < self.words
        surprise = nn.functional.cross_entropy(self.output(state).float(), label * known, reduction="none")
        generating = self.generating(state, cell_input)
        return generating * known * torch.exp(-surprise) + (1 - generating) * copied

    def tensors(self) -> dict[str, Tensor]:
        return {name: weight.detach().to("cpu", torch.float16) for name, weight in self.named_parameters()}


def load_topnn(folder: Path) -> ToPNN:
    """A trained model, for the checks and timings that compare TypeScript with PyTorch."""
    weights = load_file(folder / "topnn.safetensors")
    shape = {
        "width": len(weights["encoders.code.gru.weight_hh_l0"][0]),
        "pointer": "switch.weight" in weights,
        "topics": len(weights.get("encoders.topics.embed.weight", [])),
        "codeWords": len(weights["encoders.code.embed.weight"]),
        "summaryWords": len(weights["embed.weight"]),
    }
    model = ToPNN(shape)
    model.load_state_dict(weights)
    return model


def losses(model: ToPNN, batch: Batch, device: str) -> Iterator[Tensor]:
    if not batch:
        return
    rows: list[Any] = sorted(batch, key=lambda example: -len(example["labels"]))
    code, topics, copies, labels = (
        pad([row[field] for row in rows], -1).to(device) for field in ("input", "topics", "copies", "labels")
    )
    with torch.autocast(torch.device(device).type, torch.bfloat16, enabled=has_bfloat(device)):
        probabilities = model({"code": code, "topics": topics}, copies, labels)
    yield -torch.log(probabilities + 1e-12).sum()


if __name__ == "__main__":
    run_job(lambda job, _: ToPNN(job["shape"]), losses)

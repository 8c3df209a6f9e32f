"""The gradient steps behind bench/fit-embedder.ts, which prepares the batches: embedder.py BASE FOLDER."""

import json
import sys
from pathlib import Path

import torch
import transformers
from adapter import LowRank, low_rank_tensors
from batches import has_bfloat, pad
from safetensors.torch import save
from tokenizers import Tokenizer

RANK = 16
LEARNING_RATE = 5e-4
WARM_UP = 0.06
TEMPERATURE = 0.025
MAX_TOKENS = 176
# Texts go through the model in parts of like length, so that little is padding.
PART = 8
CHECKPOINT_STEPS = 40


class Embedder(torch.nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(
            base, dtype=torch.float32, attn_implementation="eager", add_pooling_layer=False
        ).requires_grad_(False)
        for name, layer in list(self.model.named_modules()):
            if isinstance(layer, torch.nn.Linear):
                if has_bfloat("cpu"):
                    layer.bfloat16()
                self.model.set_submodule(name, LowRank(layer, RANK))
        self.tokenizer = Tokenizer.from_file(f"{base}/tokenizer.json")
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer.no_padding()

    def forward(self, texts: list[str]) -> torch.Tensor:
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch(texts)]
        order = sorted(range(len(ids)), key=lambda i: len(ids[i]))
        filler = self.model.config.pad_token_id
        parts = []
        for start in range(0, len(order), PART):
            part = pad([ids[i] for i in order[start : start + PART]], filler)
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat("cpu")):
                parts.append(self.model(part, attention_mask=part != filler).last_hidden_state[:, 0].float())
        return torch.nn.functional.normalize(torch.cat(parts)[torch.tensor(order).argsort()])


def fit(base: str, folder: Path) -> None:
    batches = [json.loads(line) for line in (folder / "batches.jsonl").read_text("utf-8").split("\n")]
    embedder = Embedder(base).eval()
    trained = {name: weight for name, weight in embedder.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), weight_decay=0.0)
    first = 0
    if (folder / "checkpoint.pt").exists():
        weights, state, first = torch.load(folder / "checkpoint.pt")
        embedder.load_state_dict(weights, strict=False)
        optimizer.load_state_dict(state)

    for step in range(first, len(batches)):
        progress = step / len(batches)
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(0.1 + progress / WARM_UP, 1 - progress)
        cosines = embedder(batches[step]["queries"]) @ embedder(batches[step]["targets"]).T
        loss = torch.nn.functional.cross_entropy(cosines / TEMPERATURE, torch.arange(len(cosines)))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, error_if_nonfinite=True)
        optimizer.step()
        optimizer.zero_grad()
        if step % CHECKPOINT_STEPS == 0:
            torch.save((trained, optimizer.state_dict(), step + 1), folder / "draft.pt")
            (folder / "draft.pt").replace(folder / "checkpoint.pt")
            print(f"{progress:.0%}: loss {loss.item():.3f}", flush=True)
    tensors = low_rank_tensors(embedder.model)
    halves = {name: each.detach().half() for name, each in tensors.items()}
    (folder / "adapter.safetensors").write_bytes(save(halves))


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    fit(sys.argv[1], Path(sys.argv[2]))

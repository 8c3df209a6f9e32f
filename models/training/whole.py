"""Full fine-tuning, as in the M3NSCT5 paper: every weight of the base changes."""

from typing import Any

import torch
from transformers import T5ForConditionalGeneration


class Whole(torch.nn.Module):
    def __init__(self, base: T5ForConditionalGeneration, pieces: list[dict[str, Any]]) -> None:
        super().__init__()
        self.base = base
        with torch.no_grad():
            for table in (base.shared.weight, base.lm_head.weight):
                for piece in pieces:
                    table[piece["id"]] = table[piece["like"]]

    def forward(self, **inputs: Any) -> Any:
        return self.base(**inputs)

    def tensors(self) -> dict[str, torch.Tensor]:
        """The contents of model.safetensors. A tied table is listed once, as the shared embeddings."""
        return {name: weight.detach().cpu() for name, weight in self.base.named_parameters()}

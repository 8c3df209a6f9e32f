"""What training changes in a T5 base: LoRA on every layer, and the rows of new vocabulary pieces."""

from typing import Any

import torch
from transformers import T5ForConditionalGeneration

LAYERS = {"q", "k", "v", "o", "wi", "wi_0", "wi_1", "wo"}
LORA_SCALE = 2
# New rows have further to go than LoRA's weights at the same learning rate.
ROW_SPEED = 5


class LowRank(torch.nn.Module):
    """LoRA. It adds in place, which on a CPU saves the two passes over the output that peft makes."""

    def __init__(self, layer: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        self.down = torch.nn.Linear(layer.in_features, rank, bias=False).weight
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.flatten(0, -2).to(self.weight.dtype)
        out = torch.nn.functional.linear(rows, self.weight, self.bias)
        out.addmm_(rows @ self.down.T, self.up.T.to(out.dtype), alpha=LORA_SCALE)
        return out.view(*x.shape[:-1], -1)


def low_rank_tensors(model: torch.nn.Module) -> dict[str, torch.Tensor]:
    tensors: dict[str, torch.Tensor] = {}
    for name, layer in model.named_modules():
        if isinstance(layer, LowRank):
            tensors[f"{name}.weight.down"] = layer.down
            tensors[f"{name}.weight.up"] = layer.up * LORA_SCALE
    return tensors


class NewRows(torch.nn.Module):
    """Rows of a frozen table that start as copies of similar tokens and learn from there."""

    start: torch.Tensor

    def __init__(self, table: torch.Tensor, like: list[int]) -> None:
        super().__init__()
        self.register_buffer("start", table[like].detach().clone())
        self.step = ROW_SPEED * table.std().item()
        self.change = torch.nn.Parameter(torch.zeros_like(self.start))

    def forward(self) -> torch.Tensor:
        return self.start + self.step * self.change


class Adapter(torch.nn.Module):
    ids: torch.Tensor

    def __init__(self, base: T5ForConditionalGeneration, rank: int, pieces: list[dict[str, Any]]) -> None:
        super().__init__()
        self.base = base.requires_grad_(False)
        for name, layer in list(base.named_modules()):
            if isinstance(layer, torch.nn.Linear) and name.rpartition(".")[2] in LAYERS:
                base.set_submodule(name, LowRank(layer, rank))
        self.register_buffer("ids", torch.tensor([piece["id"] for piece in pieces], dtype=torch.long))
        if not pieces:
            return
        like = [piece["like"] for piece in pieces]
        tied = torch.equal(base.lm_head.weight, base.shared.weight)
        self.input_rows = NewRows(base.shared.weight, like)
        self.output_rows = self.input_rows if tied else NewRows(base.lm_head.weight, like)
        # Hooks swap in only these rows, so no gradient is computed for the rest of either table.
        for table in {base.shared, base.encoder.embed_tokens, base.decoder.embed_tokens}:
            table.register_forward_hook(self.swap_embeddings)
        base.lm_head.register_forward_hook(self.swap_logits)

    def swap_embeddings(self, _: torch.nn.Module, inputs: tuple[torch.Tensor], out: torch.Tensor) -> Any:
        is_new = inputs[0].unsqueeze(-1) == self.ids  # [batch, position, piece]
        return torch.where(is_new.any(-1, keepdim=True), is_new.float() @ self.input_rows(), out)

    def swap_logits(self, _: torch.nn.Module, inputs: tuple[torch.Tensor], out: torch.Tensor) -> Any:
        return out.index_copy(-1, self.ids, inputs[0] @ self.output_rows().T)

    def halve_frozen(self) -> None:
        """Keeps the frozen layers in bfloat16, to which autocast would else convert them at every step."""
        for layer in self.base.modules():
            if isinstance(layer, LowRank):
                layer.weight.data = layer.weight.data.bfloat16()
        # A copy, since the embeddings may be tied to it.
        self.base.lm_head.weight = torch.nn.Parameter(self.base.lm_head.weight.bfloat16(), False)

    def forward(self, **inputs: Any) -> Any:
        return self.base(**inputs)

    @torch.no_grad()
    def start_from(self, tensors: dict[str, torch.Tensor]) -> None:
        """Takes up what `tensors()` gave earlier. Any further ranks start, as usual, by adding nothing."""
        for name, layer in self.base.named_modules():
            if isinstance(layer, LowRank):
                down, up = tensors[f"{name}.weight.down"], tensors[f"{name}.weight.up"]
                layer.down[: len(down)] = down
                layer.up[:, : len(down)] = up / LORA_SCALE
        if len(self.ids):
            self.input_rows.start.copy_(tensors["shared.weight.rows"])
            self.output_rows.start.copy_(tensors["lm_head.weight.rows"])

    def tensors(self) -> dict[str, torch.Tensor]:
        """The contents of adapter.safetensors: see docs/models.md."""
        tensors = low_rank_tensors(self.base)
        if len(self.ids):
            tensors["shared.weight.rows"] = self.input_rows()
            tensors["lm_head.weight.rows"] = self.output_rows()
        return {name: tensor.detach().to("cpu", torch.float16) for name, tensor in tensors.items()}

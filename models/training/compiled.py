"""`train --compile`: fused layers whose frozen products run in int8, forwards and backwards."""

from typing import Any

import torch
from adapter import LORA_SCALE, Adapter, LowRank
from transformers.models.t5.modeling_t5 import T5Block

# Each kind of attention counts against one limit, with and without gradients.
MAX_COMPILATIONS = 64

# Whole numbers [row, column], and the scale of each row [row, 1].
Rounded = tuple[torch.Tensor, torch.Tensor]


def to_int8(matrix: torch.Tensor) -> Rounded:
    """A scale for each row, since a few of T5's tokens have far larger activations than the rest."""
    scale = matrix.abs().amax(-1, keepdim=True).float().clamp(min=1e-20) / 127
    return (matrix / scale).round().to(torch.int8), scale


def product(rows: torch.Tensor, weight: torch.Tensor, weight_scale: torch.Tensor) -> torch.Tensor:
    whole, scale = to_int8(rows)
    return (torch._int_mm(whole, weight.T) * scale * weight_scale.T).to(rows.dtype)


class FrozenProduct(torch.autograd.Function):
    """The weight gets no gradient, so the way back is just a product with its transpose."""

    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, *weights: torch.Tensor) -> torch.Tensor:
        ctx.save_for_backward(*weights[2:])
        return product(rows, *weights[:2])

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> Any:
        return product(gradients[0], *ctx.saved_tensors), None, None, None, None


class Int8LowRank(LowRank):
    def __init__(self, layer: LowRank) -> None:
        torch.nn.Module.__init__(self)
        self.weight, self.down, self.up = layer.weight, layer.down, layer.up
        self.rounded = (*to_int8(layer.weight), *to_int8(layer.weight.T.contiguous()))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        rows = x.flatten(0, -2).to(self.weight.dtype)
        change = (rows @ self.down.T * LORA_SCALE) @ self.up.T
        out: torch.Tensor = FrozenProduct.apply(rows, *self.rounded) + change
        return out.view(*x.shape[:-1], -1)


def compile_layers(adapter: Adapter) -> None:
    """Layer by layer, so that one compilation serves every block."""
    torch.compiler.config.recompile_limit = MAX_COMPILATIONS
    # Without VNNI, PyTorch multiplies int8 in a plain loop.
    has_int8 = torch.cpu.get_capabilities().get("avx512_vnni")
    for name, module in list(adapter.named_modules()):
        if isinstance(module, LowRank) and has_int8:
            adapter.set_submodule(name, Int8LowRank(module))
        elif isinstance(module, T5Block):
            for layer in module.layer:
                layer.compile(dynamic=True)

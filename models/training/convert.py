"""CodeT5's published files to the ones that Titlesmith reads: convert.py FROM_FOLDER TO_FOLDER."""

import shutil
import sys
from pathlib import Path

import torch
from safetensors.torch import save
from tokenizers import ByteLevelBPETokenizer, processors

CONTROL_TOKENS = {"<pad>", "<s>", "</s>", "<unk>", "<mask>"}


def convert_weights(source: Path, target: Path) -> None:
    # weights_only, because a pickle could otherwise run any code.
    saved = torch.load(source / "pytorch_model.bin", map_location="cpu", weights_only=True)
    weights = {name: tensor.contiguous() for name, tensor in saved.items() if "embed_tokens" not in name}
    if "lm_head.weight" in weights and torch.equal(weights["lm_head.weight"], weights["shared.weight"]):
        del weights["lm_head.weight"]
    (target / "model.safetensors").write_bytes(save(weights))


def convert_tokenizer(source: Path, target: Path) -> None:
    tokenizer = ByteLevelBPETokenizer(str(source / "vocab.json"), str(source / "merges.txt"))
    ids = tokenizer.get_vocab()
    special = [piece for piece in ids if piece in CONTROL_TOKENS or piece.startswith("<extra_id_")]
    tokenizer.add_special_tokens(sorted(special, key=ids.__getitem__))
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", ids["</s>"]), ("<s>", ids["<s>"]))
    tokenizer.save(str(target / "tokenizer.json"))


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.mkdir()
    shutil.copyfile(source / "config.json", target / "config.json")
    convert_weights(source, target)
    convert_tokenizer(source, target)

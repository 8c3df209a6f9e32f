"""What PyTorch and gensim make of a shipped ToPNN folder and the case on stdin: reference.py FOLDER."""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from safetensors.torch import load_file
from topnn import load_topnn

folder, case = Path(sys.argv[1]), json.load(sys.stdin)
model = load_topnn(folder)
inputs = {name: torch.tensor([case[name]]) for name in ("code", "topics")}
with torch.no_grad():
    words = [
        model(inputs, torch.tensor([case["copies"]]), torch.tensor([row])).tolist() for row in case["labels"]
    ]

topics = json.loads((folder / "topics.json").read_text())
names = Dictionary.from_corpus([], dict(enumerate(topics["words"])))
lda = LdaModel(id2word=names, num_topics=len(topics["labels"]), alpha=topics["alpha"], random_state=1)
lda.expElogbeta = np.exp(load_file(folder / "topics.safetensors")["log_weights"].float().numpy().T)
sizes = lda.inference([names.doc2bow(case["tokens"])])[0][0] - topics["alpha"]
print(json.dumps({"words": words, "sizes": sizes.tolist()}))

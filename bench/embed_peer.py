"""Times sentence-transformers for import.ts: embed_peer.py JOB_FILE."""

import json
import sys
import time
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer

job = json.loads(Path(sys.argv[1]).read_text("utf-8"))
torch.set_num_threads(job["threads"])
model = SentenceTransformer(job["model"], device="cpu")
model.max_seq_length = 256
model.encode(job["texts"][:32])
started = time.monotonic()
model.encode(job["texts"])
Path(job["out"]).write_text(str(time.monotonic() - started))

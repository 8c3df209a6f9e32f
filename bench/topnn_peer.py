"""Times ToPNN in PyTorch on the job that summaries.ts wrote: topnn_peer.py JOB."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import torch
from topnn import START, UNKNOWN, Memory, ToPNN, load_topnn

END = 2
# Far more than a nucleus holds, and far cheaper than sorting every word.
LIKELIEST = 200


def draw(probabilities: torch.Tensor, job: dict[str, Any]) -> torch.Tensor:
    if job["samples"] == 1:
        return probabilities.argmax(-1)
    weights, words = probabilities.topk(LIKELIEST)
    weights = torch.nn.functional.normalize(weights ** (1 / job["temperature"]), p=1)
    weights *= weights.cumsum(-1) - weights < job["topP"]
    return words.gather(1, torch.multinomial(weights, 1))[:, 0]


def decode(model: ToPNN, method: dict[str, Any], job: dict[str, Any]) -> int:
    """Returns how many words it drew. A row that has ended leaves the batch."""
    memories, state = model.encode({name: torch.tensor([method[name]]) for name in ("code", "topics")})
    state, words = state.expand(job["samples"], -1), torch.full([job["samples"]], START)
    copies, drawn = torch.tensor(method["copies"]), 0
    for _ in range(job["maxTokens"]):
        shared = [Memory(states.expand(len(words), -1, -1), mask) for states, mask in memories]
        state, cell_input, attention = model.step(shared, model.embedded(words), state)
        generating = model.generating(state, cell_input)[:, None]
        every = torch.nn.functional.pad(
            generating * model.output(state).softmax(-1), (0, len(method["rare"]))
        )
        every.index_add_(1, copies, (1 - generating) * attention)[:, UNKNOWN] = 0
        words = draw(every, job)
        state, words = state[words != END], words[words != END]
        drawn += len(words)
        if len(words) == 0:
            break
    return drawn


def main(path: Path) -> None:
    job = json.loads(path.read_text())
    torch.set_num_threads(job["threads"])
    model = load_topnn(Path(job["folder"]))
    with torch.inference_mode():
        decode(model, job["inputs"][0], job)
        started = time.perf_counter()
        words = sum(decode(model, method, job) for method in job["inputs"])
    path.write_text(json.dumps({"seconds": time.perf_counter() - started, "words": words}))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

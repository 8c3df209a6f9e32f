"""LDA over classes, behind `titlesmith costop topics`, which prepares the job: topics.py WORK_FOLDER."""

import json
import sys
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import dirichlet_expectation
from gensim.models import CoherenceModel, LdaModel
from safetensors.numpy import save

WORDS = 8000
# The number of topics is chosen on this many classes, since each try is a whole fit.
TRIAL_CLASSES = 6000
# Coherence slides a window over every word, so it reads only the start of each class.
TRIAL_WORDS = 330
LABEL_WORDS = 3

Bag = list[tuple[int, int]]


def fit(bags: list[Bag], words: Dictionary, topics: int, seed: int) -> LdaModel:
    return LdaModel(bags, topics, words, chunksize=500, eval_every=None, random_state=seed)


def labels(model: LdaModel, words: Dictionary) -> list[list[str]]:
    """Words that are both common in a topic and rare outside it."""
    shares = model.get_topics()
    counts = np.array([words.cfs[i] for i in range(len(words))])
    telling = shares * np.log(shares * counts.sum() / counts)
    return [[words[i] for i in row] for row in np.argsort(-telling)[:, :LABEL_WORDS]]


def main(work: Path) -> None:
    with (work / "job.jsonl").open(encoding="utf-8") as lines:
        job = json.loads(next(lines))
        classes = [list(map(sys.intern, json.loads(line).split())) for line in lines]
    words = Dictionary(classes)
    words.filter_extremes(no_below=5, no_above=0.5, keep_n=WORDS)
    bags = [words.doc2bow(each) for each in classes]
    texts = [each[:TRIAL_WORDS] for each in classes[:TRIAL_CLASSES]]
    coherence: dict[int, float] = {}
    for topics in job["topics"]:
        trial = fit(bags[:TRIAL_CLASSES], words, topics, job["seed"])
        measure = CoherenceModel(trial, texts=texts, dictionary=words, coherence="c_v", topn=10, processes=1)
        coherence[topics] = round(float(np.nanmean(measure.get_coherence_per_topic())), 4)
        print(f"{topics} topics: coherence {coherence[topics]:.3f}", flush=True)

    model = fit(bags, words, max(coherence, key=lambda topics: coherence[topics]), job["seed"])
    # As logarithms, which 16 bits can hold. [words, topics]
    table = np.maximum(dirichlet_expectation(model.state.get_lambda()), -100).T
    (work / "topics.safetensors").write_bytes(save({"log_weights": np.ascontiguousarray(table, np.float16)}))
    described = {
        "alpha": float(model.alpha[0]),
        "coherence": coherence,
        "labels": labels(model, words),
        "words": [words[i] for i in range(len(words))],
    }
    (work / "topics.json").write_text(json.dumps(described) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

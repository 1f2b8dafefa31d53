"""The commands that wrote format-1/, by the name of the folder or the printed table they made."""

import io
import shlex
from contextlib import chdir, redirect_stdout
from pathlib import Path

from narratives.cli import main

STORED = Path(__file__).with_name("format-1")
VALUES_FILE = STORED / "values.json"
_TEXTS, _SHORT = "input/narratives.csv", "--chains 2 --warmup 40 --draws 20 --jobs 1"
_CLASSIFY = f"classify {_TEXTS} --target scaly --folds 2 {_SHORT}"
_TOPICS = f"topics {_TEXTS} --clusters 3"
RUNS = {
    "fit": f"fit {_TEXTS} --out fit {_SHORT}",
    "compare": "compare fit --by correct --permutations 99",
    "fit-timed": f"fit input/timed.csv --out fit-timed --tokens words {_SHORT}",
    "fit-stopped": f"fit input/timed.csv --out fit-stopped --tokens words {_SHORT} --seed 1",
    "demo": f"demo --out demo {_SHORT}",
    "match": "match fit demo",
    "lasso": f"{_CLASSIFY} --out lasso --features tfidf+lda+ihmm --classifiers lasso "
    "--patterns fit --cut-at 'I would go with'",
    "forest": f"{_CLASSIFY} --out forest --features hmm --classifiers forest --tokens words",
    "length": f"{_CLASSIFY} --out length --features length --classifiers forest --tokens words",
    "speaker": f"{_CLASSIFY} --out speaker --features speaker --classifiers forest --tokens words",
    "classify": f"{_CLASSIFY} --out classify --features tfidf,length --classifiers lasso "
    "--tokens words",
    **{
        f"predict-{name}": f"predict {name} input/new.csv"
        for name in ("lasso", "forest", "length", "speaker", "classify", "demo/classify")
    },
    "concepts": "concepts input/new.csv",
    "unmatched": "concepts input/new.csv --unmatched",
    "agreement": f"agreement {_TEXTS} --out agreement --target diagnosis --against confidence "
    "--case I01 --figures svg",
    "topics": f"{_TOPICS} --out topics",
    "topics-seeds": f"{_TOPICS} --out topics-seeds --seed-words scale,plaque",
    "topics-target": f"{_TOPICS} --out topics-target --target correct",
    "topics-ranks": f"{_TOPICS} --out topics-ranks --ranks 3,2",
    "topics-over": f"{_TOPICS} --out topics-over --over position",
    "topics-with": f"{_TOPICS} --out topics-with --with input/measures.csv",
}


def run(line, folder, status=0):
    """Run a command in `folder`, and return what it printed."""
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with chdir(folder), redirect_stdout(printed):
        assert main(shlex.split(line)) == status, line
    printed.seek(0)
    return printed.read()


def printed_by(name):
    """The file with what the released command printed."""
    return STORED / "printed" / f"{name.replace('/', '-')}.txt"

"""Score negation on real sentences, each with one finding that is labelled affirmed or negated.

`python benchmarks/negation.py DATA` scores the draws in `negation_labels.csv`, and `--errors` shows
what went wrong. DATA is the folder that holds aci_sections, dermavqa, medec_ms and primock57. The
labels are model-labelled, and name each sentence by its place: none of the text is kept here.

`--draw N` prints a new draw to label, from sentences that no earlier draw has. The findings are
the matches of HPO, Mondo and the dermatology lexicon. Nine in ten come from sentences that have
some negative word, since few others deny anything.
"""

import argparse
import re
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from narratives.readers import read_corpus
from narratives.tokens import Tokenizer

LABELS = Path(__file__).with_name("negation_labels.csv")
SHARES = {"aci_sections": 0.45, "medec_ms": 0.3, "dermavqa": 0.1, "primock57": 0.15}
SENTENCE = re.compile(r"\S.*?(?:[.?!](?= [A-Z•-]|$)|$)")
NEGATIVE = re.compile(
    r"\b(?:no|not|non\w*|never|n\w+ing|neither|nor|without|den[iy]\w+|neg\w*|absen\w+|free|lack\w*"
    r"|resol\w+|rul\w+ out|exclu\w+|unremarkable|gone|cannot|fail\w* to)\b|n't",
    re.IGNORECASE,
)


def texts_of(data: Path, source: str) -> list[str]:
    if source == "primock57":
        files = sorted((data / source / "transcripts").glob("*.TextGrid"))
        return [t for f in files for t in re.findall(r'text = "(.+)"', f.read_text("ascii"))]
    return pd.read_csv(next((data / source).glob("*.csv")))["text"].tolist()


def tokenize(tokenizer: Tokenizer, texts: list[str]) -> pd.DataFrame:
    ids = [str(number) for number in range(len(texts))]
    return tokenizer.tokenize(read_corpus(pd.DataFrame({"id": ids, "text": texts})))


def draw(data: Path, size: int, seed: int, earlier: pd.DataFrame) -> pd.DataFrame:
    """Sentences that differ in their words, with one finding each."""
    rng, tokenizer = np.random.default_rng(seed), Tokenizer(lexicon=["dermatology", "hpo", "mondo"])
    seen, rows = set(earlier["sentence"]), []
    for source, share in SHARES.items():
        places = {
            found[0]: (row, *found.span())
            for row, text in enumerate(texts_of(data, source))
            for found in SENTENCE.finditer(text)
            if found[0] not in seen and len(found[0]) < 400
        }
        sentences = list(places)
        found = tokenize(tokenizer, sentences)
        found = found[found["unit"].isin(["", "DX", "SEC", "PRI"])].sample(frac=1, random_state=rng)
        found["sentence"] = [sentences[int(number)] for number in found["id"]]
        found = found[[f.text in f.sentence for f in found.itertuples()]].drop_duplicates("id")
        has_cue = found["sentence"].str.contains(NEGATIVE)
        for part, weight in ((found[has_cue], 0.9), (found[~has_cue], 0.1)):
            for one in part.head(round(size * share * weight)).itertuples():
                begin = one.sentence.rindex(one.text, 0, one.char_end + 1)
                rows.append((source, *places[one.sentence], begin, begin + len(one.text)))
    return pd.DataFrame(rows, columns=["source", "row", "start", "stop", "begin", "end"])


def with_sentences(labels: pd.DataFrame, data: Path) -> pd.DataFrame:
    texts = {source: texts_of(data, source) for source in SHARES}
    return labels.assign(
        sentence=[texts[one.source][one.row][one.start : one.stop] for one in labels.itertuples()]
    )


def is_negated(sentence: str, begin: int, end: int, folder: Path) -> bool:
    """What a lexicon of that one phrase, with no unit, makes of it."""
    phrase = sentence[begin:end]
    pd.DataFrame({"concept": [phrase.lower()]}).to_csv(folder / "lexicon.csv", index=False)
    tokenizer = Tokenizer(lexicon=folder / "lexicon.csv")
    earlier = len(tokenize(tokenizer, [f"{sentence[:begin]} x"]))
    negated = tokenize(tokenizer, [sentence])["negated"].tolist()
    return bool(negated) and negated[min(earlier, len(negated) - 1)]


def shown(one: pd.Series) -> str:
    text = one.sentence
    return f"{text[: one.begin]}[[{text[one.begin : one.end]}]]{text[one.end :]}"


def score(labels: pd.DataFrame) -> pd.Series:
    right = (labels["negated"] & labels["found"]).sum()
    negated, found = labels["negated"].sum(), labels["found"].sum()
    figures = {"precision": right / found, "recall": right / negated}
    figures["F"] = 2 * right / (negated + found)
    return pd.Series({"sentences": len(labels), "negated": negated, "right": right} | figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--errors", action="store_true")
    parser.add_argument("--draw", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # A lexicon of one phrase covers little.
    labels = with_sentences(pd.read_csv(LABELS), arguments.data)
    if arguments.draw:
        drawn = draw(arguments.data, arguments.draw, arguments.seed, labels)
        texts = [shown(one) for one in with_sentences(drawn, arguments.data).itertuples()]
        print(drawn.assign(text=texts).to_csv(index=False), end="")
        return
    labels["negated"] = labels["negated"].astype(bool)
    with tempfile.TemporaryDirectory() as folder:
        labels["found"] = [
            is_negated(one.sentence, one.begin, one.end, Path(folder))
            for one in labels.itertuples()
        ]
    for by in (["draw"], ["draw", "source"]):
        print(labels.groupby(by)[["negated", "found"]].apply(score).round(3).to_string(), "\n")
    if arguments.errors:
        for one in labels[labels["negated"] != labels["found"]].itertuples():
            print(one.draw, "missed:" if one.negated else "wrongly negated:", shown(one))


if __name__ == "__main__":
    main()

"""What the page of one classification calls things. `Markup` here has escaped users' text."""

import re

from markupsafe import Markup, escape

from narratives.classify.evaluation import Evaluation
from narratives.classify.features import CODES
from narratives.classify.sets import BASELINES, blocks_of
from narratives.messages import option
from narratives.plots.style import shortened
from narratives.report.fit.wording import listed
from narratives.tokens.cells import Cells

CLASSIFIERS = {"lasso": "regression", "forest": "decision trees"}
_PLAINER = {
    "lie in different folds": "were both learnt from and tested on",
    "in another fold": "among those that were learnt from",
    "the folds are not grouped": "none were kept together for testing",
    "no token was found": "nothing to analyse was found",
}


class Wording:
    """The kind of run, and its nouns.

    Attributes:
        given: Whether the patterns are the user's codes.
        words: What `tfidf` counts: "words", "terms" or "codes".
        once: Whether all folds shared one fit of the patterns.
        unit: What was held out whole: "case", "speaker" or "narrative".
    """

    def __init__(self, result: Evaluation) -> None:
        table, tokens = result.task.narratives, result.classifier.tokenizer.tokens
        self.given = CODES in table
        without_text = self.given and all(
            said == [*filter(None, codes)]
            for said, codes in zip(table["tokens"], table[CODES], strict=True)
        )
        self.words = "terms" if tokens == "concepts" else "words"
        if without_text or tokens == Cells.name:
            self.words = "codes"
        self.blocks = blocks_of(result.scores["features"])
        self.once = bool(result.scores["patterns_fitted"].str.startswith("once").any())
        self.unit = result.task.grouping.replace("none", "narrative")
        self.label, *self.classes = (
            f"\u201c{shortened(name, 60)}\u201d"
            for name in (result.task.target.column, *result.task.target.names)
        )
        self._nouns = {
            "tfidf": "code counts" if self.words == "codes" else self.words,
            "lda": "topics",
            "hmm": "simpler patterns",
            "ihmm": "code sequences" if self.given else "patterns",
            "length": "length",
            "speaker": "speaker",
            "measures": "measures",
        }

    def source(self, features: str) -> str:
        """A feature set in a sentence, such as "the words and patterns"."""
        nouns = listed(self._nouns[block] for block in features.split("+"))
        return f"the {nouns}" + " alone" * (features in BASELINES)

    def heading(self, features: str) -> str:
        """A feature set in a table or a figure, such as "Words + patterns"."""
        nouns = " + ".join(self._nouns[block] for block in features.split("+")).capitalize()
        once = self.once and "ihmm" in features
        return nouns + " alone" * (features in BASELINES) + " (fitted once)" * once


def plainly(warning: str) -> Markup:
    """A warning of the run, for a reader who has not heard of folds."""
    for term, plain in _PLAINER.items():
        warning = warning.replace(term, plain)
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(warning))))


def typed(name: str, value: object = None) -> Markup:
    """An option as the user would type it."""
    return Markup("<code>{}</code>").format(option(name, value).strip("`"))


def pairs(auc: float) -> str:
    """An AUC as a percentage, which never rounds to chance or to perfection unless it is that."""
    whole = round(100 * auc)
    return f"{auc:.1%}" if whole in (0, 50, 100) and whole != 100 * auc else f"{whole}%"


def points(difference: float) -> str:
    """A difference of AUCs in percentage points."""
    return f"{100 * difference:+.1f}".replace("-", "\u2212") if difference else "0"

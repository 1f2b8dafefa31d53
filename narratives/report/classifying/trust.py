"""How far to trust a classification, and what to do next."""

from collections.abc import Iterator

from markupsafe import Markup

from narratives.classify.evaluation import Evaluation
from narratives.classify.findings import WITH_PATTERNS, best_row, speaker_tells
from narratives.classify.sets import BASELINES
from narratives.report.classifying.wording import Wording, plainly, typed
from narratives.report.fit.trust import Remark
from narratives.report.fit.wording import listed

_FEW_NARRATIVES, _UNEQUAL, _MOST_REMEDIES = 100, 2 / 3, 2
_HOLDS_FOR = {
    "case": "The scores are for new cases, told by the same speakers.",
    "speaker": "The scores are for new speakers.",
    "narrative": "The scores are for new narratives, if no two share a case.",
}


def remarks(result: Evaluation, say: Wording) -> list[Remark]:
    """The gravest first."""
    said = [Remark("bad", plainly(leak)) for leak in result.task.leaks]
    if not said and not (say.once and "ihmm" in result.classifier.features):
        tested = f"It was tested on {say.unit}s that it had not learnt from."
        said.append(Remark("good", _led(tested, _HOLDS_FOR[say.unit])))
    return [*said, *_of_patterns(result, say), *_of_baselines(result), *_of_sample(result, say)]


def next_steps(result: Evaluation, said: list[Remark]) -> list[str]:
    """The remedies, then the usual course of an analysis."""
    steps = ["Deal with the warnings marked with a cross, and run again."] * bool(result.task.leaks)
    steps += [remark.remedy for remark in said if remark.remedy]
    if not {"tfidf", WITH_PATTERNS} <= set(result.scores["features"]):
        steps.append(Markup("To test order, run again without {}.").format(typed("features")))
    if best_row(result.scores)["auc_floor"] > 0.5:
        steps.append(Markup('See <a href="#features">what the predictions lean on</a>.'))
    else:
        steps.append("Report it as unclear, with its range. More cases would narrow it.")
    return [
        *steps[:_MOST_REMEDIES],
        Markup('For a paper, <a href="#methods">copy the methods</a>.'),
    ]


def _of_patterns(result: Evaluation, say: Wording) -> Iterator[Remark]:
    if say.once:
        text = _led(
            "Scores that use the patterns may be too high.",
            "The patterns were found once, without setting aside the text for the test.",
        )
        again = Markup("For scores to publish, run again without {}.").format(typed("fit_once"))
        yield Remark("caution", text, again)
    if not all(result.converged):
        text = _led(
            "The patterns were not shown to be repeatable.", "Others might predict better or worse."
        )
        ask = "To see whether a longer search would help, run <code>narratives fit</code>."
        yield Remark("caution", text, "" if result.from_study else Markup(ask))


def _of_baselines(result: Evaluation) -> Iterator[Remark]:
    task, best = result.task, best_row(result.scores)
    if best["features"] in BASELINES or not best["auc_low"] > 0.5:
        return
    if speaker_tells(result.scores):
        text = _led(
            "Who spoke tells part of the answer,", "and a speaker can be known by their talk."
        )
        again = Markup("To see what holds for new speakers, run again with {}.")
        yield Remark("caution", text, again.format(typed("group", "speaker")))
    has_speakers = task.narratives["speaker"].nunique() > 1 and task.grouping != "speaker"
    possible = ["length", *["speaker"] * has_speakers]
    if untried := [name for name in possible if name not in set(result.scores["features"])]:
        verb, which = ("were", "Either") if len(untried) > 1 else ("was", "That")
        text = _led(
            f"{listed(untried).capitalize()} {verb} not ruled out.",
            f"{which} alone might predict as well.",
        )
        again = Markup("Run again with {} added to {}.").format(listed(untried), typed("features"))
        yield Remark("caution", text, again)


def _of_sample(result: Evaluation, say: Wording) -> Iterator[Remark]:
    task, best = result.task, result.classifier
    sizes = task.target.sizes
    if (n := sum(sizes)) < _FEW_NARRATIVES:
        yield Remark("caution", _led(f"{n} narratives are few.", "The ranges may be too narrow."))
    if max(sizes) / n >= _UNEQUAL:
        rare = sizes.index(min(sizes))
        guessed = result.chances(best.features, best.name) > 0.5
        found = (guessed[task.levels == rare] == rare).sum()
        text = (
            f"Of the {sizes[rare]:,} narratives in the smaller one, {say.classes[rare]}, the best "
            f"attempt recognised {found:,}."
        )
        yield Remark("caution", _led("The groups are unequal.", text))
    if left_out := " ".join(filter(None, [*task.left_out, task.filled_in])):
        yield Remark("caution", plainly(left_out))


def _led(verdict: str, reason: str) -> Markup:
    return Markup("<strong>{}</strong> {}").format(verdict, reason)

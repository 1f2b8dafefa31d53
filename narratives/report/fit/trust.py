"""How far to trust a study, and what to do next, for the first screen."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from markupsafe import Markup

from ihmm.diagnostics import longer_warmup
from narratives.comparison.outcome import Comparison
from narratives.data.provenance import SOURCE
from narratives.messages import option
from narratives.patterns.findings import MUCH_PASTED, Findings
from narratives.patterns.results import Results
from narratives.plots.style import shortened
from narratives.report.fit.wording import Wording, listed, percent, whole
from narratives.report.page import counted

_GOOD_KAPPA, _MUCH_LEFT_OVER, _MOST_STEPS = 0.7, 0.05, 3


class Remark(NamedTuple):
    """`remedy` is what to do about it, if anything can be done."""

    level: Literal["good", "caution", "bad"]
    text: str
    remedy: str = ""


def remarks(
    results: Results, facts: Findings, comparisons: Collection[Comparison], say: Wording
) -> list[Remark]:
    """The verdict first."""
    verdict = _of_codes(results) if say.pattern == "code" else _of_search(results, facts, say)
    return [verdict, *_of_patterns(results, facts, say), *_of_tests(comparisons)]


def next_steps(
    results: Results, comparisons: Collection[Comparison], said: list[Remark], say: Wording
) -> list[str]:
    """The remedies, then the usual course of an analysis."""
    steps = [remark.remedy for remark in said if remark.remedy]
    if say.pattern == "pattern" and not results.anonymous and not results.edit:
        steps.append(
            Markup(
                '<a href="#patterns">Read some passages</a> of each pattern, then '
                '<a href="#rename">give it your own name</a>.'
            )
        )
    if not comparisons and not results.anonymous and (label := _label_to_compare(results)):
        compare = Markup("To compare groups, run <code>{}compare</code> with {}.")
        program = "narratives " * option("by").strip("`").startswith("-")  # not in Python
        steps.append(compare.format(program, _typed("by", shortened(label, 40))))
    steps.append(Markup('For a paper, <a href="#methods">copy the methods</a>.'))
    return steps[:_MOST_STEPS]


def _of_search(results: Results, facts: Findings, say: Wording) -> Remark:
    verdict, model = results.convergence, results.fitted
    again = Markup("Fit again with {}.")
    searches = f"{model.n_chains} separate searches"
    if verdict.status == "too few draws":
        text = _bold("Do not rely on this yet.", "The run was too short to be checked.")
        return Remark("bad", text, again.format(_typed("draws", 200)))
    if verdict.cause == "unfinished search":
        longer = _typed("warmup", longer_warmup(model.n_warmup))
        remedy = _typed("moves", "all") if model.moves == "beam" else longer
        text = _bold("Do not rely on this yet.", "The search for patterns had not finished.")
        return Remark("bad", text, again.format(remedy))
    if model.n_chains == 1:
        text = _bold("Only one search was run,", "and another could find other patterns.")
        return Remark("caution", text, again.format(_typed("chains", 4)))
    if verdict.status == "disagree":
        text = _bold(
            "This is one reading among several.",
            f"{searches} grouped the {say.step}s differently, as is usual with real data. The "
            "number of patterns is no finding.",
        )
        return Remark("caution", text)
    if 2 * len(facts.unstable) >= len(results.names):
        text = _bold("Rely on part of this only.", f"{searches} agreed, but only on the whole.")
        return Remark("caution", text)
    which = "Most patterns are repeatable." if facts.unstable else "The patterns are repeatable."
    detail = ", though not in every detail" * (verdict.status != "converged")
    return Remark("good", _bold(which, f"{searches} agreed on the patterns{detail}."))


def _of_codes(results: Results) -> Remark:
    if (coding := results.coding) is None:
        text = _bold("The codes are your own.", "The counts are exact, and as good as the coding.")
        check = Markup("With a second coder, check agreement with <code>narratives coders</code>.")
        return Remark("good", text, "" if results.anonymous else check)
    inferred = (results.tokens["source"] == "inferred").sum()
    text = _bold(
        f"The software coded {whole(inferred)} of the {counted(len(results.tokens), 'row')}.",
        f"Expect it to agree with you at a kappa of {coding.kappa:.2f}, where 0 is chance and 1 "
        "is perfect.",
    )
    if coding.cautions:
        text += Markup(' <a href="#coding">Read the cautions</a>.')
    more = Markup('To make the rest surer, <a href="#coding">code these narratives next</a>.')
    level: Literal["good", "caution"] = (
        "good" if coding.kappa >= _GOOD_KAPPA and not coding.cautions else "caution"
    )
    return Remark(level, text, more if len(coding.next_to_code) and not results.anonymous else "")


def _of_patterns(results: Results, facts: Findings, say: Wording) -> Iterator[Remark]:
    n = len(results.names)
    if n == 1 and say.pattern == "pattern" and results.detail != "fine" and not results.edit:
        remedy = Markup("Add narratives, or fit again with {}.").format(_typed("detail", "fine"))
        yield Remark("caution", "The study may be too small to show more patterns.", remedy)
    if unstable := facts.unstable:
        stable = [k for k in range(n) if k not in unstable]
        if stable and len(stable) < len(unstable):
            text = Markup("Only {} of the {} would likely be found again: {}")
            yield Remark("caution", text.format(len(stable), n, say.badges(stable)))
        else:
            text = Markup("{} of the {} may not be found again: {}")
            yield Remark("caution", text.format(len(unstable), n, say.badges(unstable)))
    if marked := facts.marked:
        rests = results.pattern_spreads["rests_on"].iloc[marked].str.split(" and ").explode()
        reasons = listed(rests.value_counts().index).replace(" and ", " or ")
        text = Markup(
            '<a href="#patterns">{} of the {}</a> {} on {}, and may be a habit or a subject '
            "rather than a shared step."
        )
        verb = "rests" if len(marked) == 1 else "rest"
        remedy = Markup("To find what speakers do, and not their subjects, fit again with {}.")
        are_subjects = say.step in ("term", "word") and (rests == "a few cases").sum() > n / 2
        whole_remarks = remedy.format(_typed("tokens", "utterances")) * bool(are_subjects)
        yield Remark("caution", text.format(len(marked), n, verb, reasons), whole_remarks)
    if results.pasted_stretches.share >= MUCH_PASTED and results.tokenizer.pasted != "once":
        share = percent(results.pasted_stretches.share)
        text = Markup('{} of all words are in <a href="#pasted">passages that were pasted</a>.')
        if results.pasted.empty:  # A copy for sharing has the figure, but not the passages.
            text = Markup("{} of all words are in passages that were pasted.")
        remedy = Markup("Count pasted text once: fit again with {}.")
        once = remedy.format(_typed("pasted", "once")) * (say.pattern == "pattern")
        yield Remark("caution", text.format(share), once)
    if (leftover := results.assignment.leftover) >= _MUCH_LEFT_OVER:
        text = Markup("{} of the {}s fit no pattern, and are not counted.")
        yield Remark("caution", text.format(percent(leftover), say.step))


def _of_tests(comparisons: Collection[Comparison]) -> Iterator[Remark]:
    tested = [each.method for each in comparisons if not each.method.obstacle]
    if not tested:
        return
    allowed = [what for what in tested[0].adjusted if all(what in m.adjusted for m in tested)]
    text = f"The tests allow for {listed([*allowed, 'the number of things tested'])}."
    text += " They show a link, not a cause."
    if unknown := sorted({role for method in tested for role in method.unknown}):
        text += f" The {' and '.join(unknown)} of most narratives "
        text += f"{'are' if unknown[1:] else 'is'} unknown, and could lie behind a difference."
    if len(tested) > 1:
        text += f" Each of the {len(tested)} comparisons is another chance of a false finding."
    yield Remark("caution" if unknown else "good", text)


def _label_to_compare(results: Results) -> str | None:
    """The label with the fewest values, if any has several."""
    labels = results.corpus.narratives.drop(columns=["case", "speaker", SOURCE], errors="ignore")
    values = labels.replace("", None).nunique()
    return str(values[values > 1].idxmin()) if (values > 1).any() else None


def _bold(verdict: str, reason: str) -> Markup:
    return Markup("<strong>{}</strong> {}").format(verdict, reason)


def _typed(name: str, value: object) -> Markup:
    return Markup("<code>{}</code>").format(option(name, value).strip("`"))

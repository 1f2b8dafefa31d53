"""What was found, for the first screen: in everyday words, and each percentage with its whole."""

from collections.abc import Collection, Iterator
from typing import Any

import pandas as pd
from markupsafe import Markup

from narratives.comparison.outcome import LEVEL, Comparison
from narratives.patterns.distributions import change_table
from narratives.patterns.findings import Findings
from narratives.patterns.results import Results
from narratives.report.fit.wording import (
    Wording,
    column_of,
    percent,
    transition_link,
    whole,
)
from narratives.report.page import counted


def found(
    results: Results, facts: Findings, comparisons: Collection[Comparison], say: Wording
) -> list[Markup]:
    """Only patterns that are stable and widespread are singled out."""
    said = [_patterns(results, facts, say), _ends(facts, say), _change(results, facts, say)]
    for number, comparison in enumerate(comparisons, 1):
        link = Markup('<strong>{}</strong> {} <a href="#compare-{}">See the comparison</a>.')
        said.append(link.format(answer(comparison, say), _instance(comparison, say), number))
    if results.found_styles is not None:
        styles = Markup('{} A <a href="#styles">style</a> is a shared way of ordering the {}s.')
        said.append(styles.format(results.found_styles.summary[0], say.pattern))
    return [sentence for sentence in said if sentence]


def answer(comparison: Comparison, say: Wording) -> str:
    """Whether the groups differ, in one sentence."""
    column, p = column_of(comparison.groups), comparison.overall.set_index("test")["p"]
    if comparison.method.obstacle:
        return f"Differences by {column} could not be tested."
    differs = "changes with" if comparison.kind == "trend" else "differs by"
    in_use = p.get("use", 1) <= LEVEL or len(comparison.significant_use)
    if p.get("order", 1) <= LEVEL:
        also = f", and so does how much each {say.pattern} is used" if in_use else ""
        return f"The order {differs} {column}{also}."
    if in_use:
        return f"How much each {say.pattern} is used {differs} {column}."
    if len(comparison.significant) or len(comparison.significant_motifs):
        return f"One part of the order, at least, {differs} {column}."
    return f"No difference by {column} was found."


def move_difference(comparison: Comparison, row: dict[str, Any], say: Wording) -> Markup:
    """One row of `Comparison.table` as a sentence."""
    origin, target = int(row["from"]), int(row["to"])
    sentence = Markup(
        "Where {0} is {1}, {2} {3}: {4} of the times that anything follows {5} {6}, against {7} "
        "where {0} is {8}."
    ).format(
        column_of(comparison.groups),
        row["high_group"],
        say.follows(origin, target),
        transition_link(origin, target, "more often" if row["z"] > 0 else "less often"),
        percent(row["high"]),
        say.pattern,
        origin,
        percent(row["low"]),
        row["low_group"],
    )
    return sentence + _doubts(comparison, row, [origin, target])


def _use_difference(comparison: Comparison, row: dict[str, Any], say: Wording) -> Markup:
    sentence = Markup(
        "Where {0} is {1}, {2} is used {3}: it has {4} of all the {5}s, against {6} where {0} is "
        "{7}."
    )
    return sentence.format(
        column_of(comparison.groups),
        row["high_group"],
        say.named(row["pattern"]),
        "more" if row["z"] > 0 else "less",
        percent(row["high"]),
        say.step,
        percent(row["low"]),
        row["low_group"],
    ) + _doubts(comparison, row, [row["pattern"]])


def _doubts(comparison: Comparison, row: dict[str, Any], patterns: list[int]) -> str:
    doubts = ""
    if row["difference"] * row["z"] <= 0:
        doubts += (
            " These plain percentages point the other way: the difference shows only when like "
            "is compared with like."
        )
    if row.get("rests_on"):
        doubts += f" It rests on {row['rests_on']}."
    if set(patterns) & set(comparison.method.unstable):
        doubts += " It involves a pattern that another search may not find again."
    return doubts


def _instance(comparison: Comparison, say: Wording) -> str:
    """The clearest difference of the kind that `answer` gives."""
    if obstacle := comparison.method.obstacle:
        return f"The reason: {obstacle}."
    moves, use = _widespread_first(comparison.significant), comparison.significant_use
    in_order = comparison.overall.set_index("test")["p"].get("order", 1) <= LEVEL
    if moves and (in_order or use.empty):
        return move_difference(comparison, moves[0], say)
    if len(use):
        return _use_difference(comparison, _widespread_first(use)[0], say)
    for patterns in comparison.significant_motifs["patterns"].head(1):
        return Markup("It is the run {}.").format(say.run(map(int, patterns.split())))
    if (comparison.overall["p"] <= LEVEL).any():
        return "The difference is spread thinly: no one part of it stands out."
    return "That does not show that there is none: a small one could have been missed."


def _widespread_first(rows: pd.DataFrame) -> list[dict[str, Any]]:
    return sorted(rows.to_dict("records"), key=lambda row: bool(row.get("rests_on")))


def _patterns(results: Results, facts: Findings, say: Wording) -> Markup:
    n, shares = len(results.names), results.assignment.shares
    if n == 1:
        return Markup("<strong>There is only one {}</strong>, so no order to describe.").format(
            say.pattern
        )
    if say.pattern == "code":
        opening = Markup("The narratives use <strong>{}</strong>.").format(counted(n, "code"))
    else:
        kinds = "phases" if say.step == "cell" else "kinds of remark"
        claim = "<strong>{} {} recur</strong>, called patterns here."
        is_unsettled = results.convergence.status in ("disagree", "too few draws")
        if is_unsettled or 2 * len(facts.unstable) >= n:
            claim = "<strong>This search found {} {}</strong>, called patterns here."
        opening = Markup(claim).format(n, kinds)
    largest = int(shares.argmax())
    sentence = Markup(" The commonest is {}, with {} of all the {}s{}.")
    reason = results.pattern_spreads["rests_on"].iloc[largest]
    doubt = ", though it may not be found again" * (largest in facts.unstable)
    doubt = f", though it rests on {reason}" if reason else doubt
    return opening + sentence.format(say.named(largest), percent(shares[largest]), say.step, doubt)


def _ends(facts: Findings, say: Wording) -> Markup:
    def clauses() -> Iterator[Markup]:
        for verb, end in (("begin", facts.opening), ("end", facts.closing)):
            for k, share in end.items():
                yield Markup("{} with {} ({} of them)").format(verb, say.named(k), percent(share))

    ends = Markup(", and ").join(clauses())
    return Markup("Narratives most often {}.").format(ends) if ends and say.names[1:] else Markup()


def _change(results: Results, facts: Findings, say: Wording) -> Markup:
    """The count, the share of all moves and the share of the changes, in one sentence."""
    counts = results.counts()
    every = change_table(counts).query("count >= 0.5")
    if every.empty:
        return Markup()
    row = (facts.changes if len(facts.changes) else every).to_dict("records")[0]
    origin, target = row["from"], row["to"]
    is_first = row["count"] >= every["count"].max()
    total = counts[origin].sum()
    sentence = Markup(
        "The commonest {}change is from {} to {}: {}{}. That is {} of the {} times that anything "
        "follows {} {}"
    ).format(
        "dependable " * (not is_first),
        say.named(origin),
        say.named(target),
        "about " * (len(results.assignment.draws) > 1),
        transition_link(origin, target, counted(round(row["count"]), "time")),
        percent(row["count"] / total),
        whole(total),
        say.pattern,
        origin,
    )
    if (changes := whole(total - counts[origin, origin])) != whole(total):
        sentence += f", and {percent(row['share'])} of the {changes} times that another does"
    if len(facts.changes):
        return sentence + "."
    reason = results.move_spreads["rests_on"].iloc[origin * len(counts) + target]
    doubt = "involves a pattern that may not be found again"
    if reason or not {origin, target} & set(facts.unstable):
        doubt = f"rests on {reason}" if reason else "is rare"
    return sentence + f". But it {doubt}, and no other change stands out as dependable."

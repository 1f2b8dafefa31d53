"""The report of a fit and its comparisons."""

from collections.abc import Collection, Mapping
from typing import Any

from markupsafe import Markup

from narratives.comparison.outcome import Comparison
from narratives.data.provenance import is_simulated
from narratives.patterns.findings import findings
from narratives.patterns.results import Results
from narratives.patterns.units import UNIT_NAMES
from narratives.report.figures import Drawn, file_stem
from narratives.report.fit import differences, summary, tables, trust
from narratives.report.fit.facts import colours, study_facts
from narratives.report.fit.methods import methods
from narratives.report.fit.transcripts import packed
from narratives.report.fit.wording import Wording, badge, percent
from narratives.report.page import figure, render
from narratives.tokens.pasted import SHORTEST

_FIGURES_ROOM = 6_000_000  # bytes


def study_page(
    results: Results, comparisons: Collection[Comparison], drawn: Mapping[str, Drawn]
) -> str:
    """The whole page. `drawn` is from `draw_all`."""
    say, facts, labels = Wording(results), findings(results), results.corpus.narratives
    patterns, transitions = results.patterns, results.transitions
    remarks = trust.remarks(results, facts, comparisons, say)
    figures, n_left_out = _figures(drawn)
    return render(
        "fit/page.html",
        **_shared(results),
        say=say,
        percent=percent,
        badge=badge,
        found=summary.found(results, facts, comparisons, say),
        remarks=remarks,
        next_steps=trust.next_steps(results, comparisons, remarks, say),
        tables={
            "patterns": tables.pattern_table(results, patterns, say),
            "spread": tables.spread_table(patterns, say),
            "changes": tables.commonest_changes(results, transitions, say),
            "centralities": tables.centrality_table(results, say),
            "kappas": results.coding and tables.kappa_table(results.coding.kappas),
        },
        sections=[
            differences.section(c, file_stem(c.groups.column, labels), say) for c in comparisons
        ],
        figures=figures,
        n_left_out=n_left_out,
        facts=study_facts(results, patterns, transitions, comparisons, say),
        narratives=packed(results, comparisons),
        shortest_pasted=SHORTEST,
        units={unit: UNIT_NAMES[unit] for unit in results.units if unit in UNIT_NAMES},
        methods=methods(results, comparisons),
    )


def study_card(results: Results) -> str:
    """What a notebook shows of a study."""
    noun = results.tokenizer.tokens.removesuffix("s")
    term = "word" if results.tokenizer.kind.quotable else noun
    return render(
        "fit/card.html", **_shared(results), patterns=results.patterns, noun=noun, term=term
    )


def _shared(results: Results) -> dict[str, Any]:
    return {
        "study": results,
        "convergence": results.convergence,
        "simulated": is_simulated(results.corpus),
        "colours": [colours(pattern) for pattern in range(len(results.names))],
    }


def _figures(drawn: Mapping[str, Drawn]) -> tuple[dict[str, Markup], int]:
    """Those with a caption, as far as there is room, and how many more there are."""
    wanted = {name: one for name, one in drawn.items() if one.caption}
    figures, used = {}, 0
    for name, (image, caption) in wanted.items():
        markup = figure(image, caption, f"The figure {name}, which its caption describes.", name)
        if used + len(markup) <= _FIGURES_ROOM:
            figures[name], used = markup, used + len(markup)
    return figures, len(wanted) - len(figures)

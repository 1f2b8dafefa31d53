"""The report of a fit and its comparisons."""

from collections.abc import Collection, Mapping
from typing import Any

from ihmm import Gamma
from narratives.comparison.outcome import Comparison
from narratives.data.provenance import is_simulated
from narratives.patterns.convergence import STABLE
from narratives.patterns.findings import doubts, findings
from narratives.patterns.results import Results
from narratives.patterns.units import UNIT_NAMES
from narratives.plots.style import ink_on, pattern_colour, tinted
from narratives.report.figures import Drawn, file_stem
from narratives.report.page import figure, render
from narratives.report.transcripts import browser
from narratives.tokens.pasted import SHORTEST

# In bytes. With the words and tables around them, the page stays under 10 MB.
_FIGURES_ROOM, _ROOM, _MOST_FOR_TRANSCRIPTS = 7_000_000, 8_500_000, 4_000_000


def study_page(
    results: Results, comparisons: Collection[Comparison], drawn: Mapping[str, Drawn]
) -> str:
    """The whole page. `drawn` is from `draw_all`."""
    figures: dict[str, str] = {}
    used = 0
    for name, (image, caption) in drawn.items():
        markup = figure(image, caption, caption or name.replace("-", " ", 1))
        if used + len(markup) <= _FIGURES_ROOM:
            figures[name], used = markup, used + len(markup)
    narratives = results.corpus.narratives
    return render(
        "study.html",
        **_facts(results),
        figures=figures,
        n_left_out=len(drawn) - len(figures),
        comparisons={file_stem(c.groups.column, narratives): c for c in comparisons},
        browser=browser(results, comparisons, min(_ROOM - used, _MOST_FOR_TRANSCRIPTS)),
        findings=findings(results),
        doubts=doubts(results),
        pasted=results.pasted,
        shortest_pasted=SHORTEST,
        units={unit: UNIT_NAMES[unit] for unit in results.units if unit in UNIT_NAMES},
        priors={
            n: _prior(getattr(results.model, n))
            for n in ("alpha", "gamma", "kappa", "eta")
            if results.model
        },
    )


def study_card(results: Results) -> str:
    """What a notebook shows of a study."""
    return render("study-card.html", **_facts(results))


def _facts(results: Results) -> dict[str, Any]:
    colours = map(pattern_colour, range(len(results.names)))
    return {
        "study": results,
        "noun": (noun := results.tokenizer.tokens.removesuffix("s")),
        "term": "word" if results.tokenizer.kind.quotable else noun,
        "patterns": results.patterns,
        "convergence": results.convergence,
        "simulated": is_simulated(results.corpus),
        "colours": [(colour, ink_on(colour), tinted(colour, 0.75)) for colour in colours],
        "stable": STABLE,
    }


def _prior(prior: float | Gamma) -> str:
    if isinstance(prior, Gamma):
        return f"~ Gamma(shape {prior.shape:g}, rate {prior.rate:g})"
    return f"= {prior:g}"

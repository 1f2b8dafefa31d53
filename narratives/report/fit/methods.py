"""A methods section that is true of one run. Each function gives a few sentences, or ""."""

from collections.abc import Collection

import numpy as np

from ihmm import Gamma, InfiniteHMM
from narratives.comparison.outcome import Comparison
from narratives.data.provenance import is_simulated, versions
from narratives.patterns.bootstrap import DRAWS, spaced
from narratives.patterns.convergence import GOOD_R_HAT, STABLE
from narratives.patterns.results import Results
from narratives.report.fit.methods_of_tests import of_comparisons
from narratives.report.fit.wording import listed
from narratives.report.page import counted
from narratives.tokens.pasted import SHORTEST

_WITHOUT_SPLITS = "ihmm-narratives 0.1."  # the release whose sampler had no such move
_SPLITS = {
    "sentences": "sentences",
    "segments": "the rows, turns or cues of the input",
    "pauses": "stretches of speech between pauses",
}
_VERDICTS = {
    "converged": "so the fit was taken to have converged",
    "patterns agree": "so the patterns were taken as settled, but not every detail of the fit",
    "several groupings": "and they had settled on different groupings of about equal fit, so the "
    "patterns are one solution among several",
    "unfinished search": "and the fit had not converged",
}


def methods(results: Results, comparisons: Collection[Comparison]) -> list[str]:
    """The paragraphs."""
    original, styles = results.original, results.found_styles
    paragraphs = [
        [of_data(original), of_pasted(original), of_codes(original)],
        [of_model(original), of_sampling(original), of_convergence(original)],
        [of_codebook(results), of_counts(results), styles.method if styles else ""],
        [of_comparisons(comparisons)],
        [of_software(results)],
    ]
    return [text for parts in paragraphs if (text := " ".join(filter(None, parts)))]


def of_data(results: Results) -> str:
    narratives, tokens, kind = results.corpus.narratives, results.tokens, results.tokenizer.kind
    known = {role: narratives[role][narratives[role] != ""] for role in ("speaker", "case")}
    whose = [counted(names.nunique(), role) for role, names in known.items() if len(names)]
    noun = "simulated narrative" if is_simulated(results.corpus) else "narrative"
    which = []
    if "split" in tokens:
        which.append(_SPLITS[tokens["split"].iloc[0]])
    elif not kind.quotable and (tokens["token"] != "").any():
        which.append(f"{tokens['token'].nunique():,} distinct")
    if results.learnt and (n := len(results.assignment.vocabulary)):
        which.append(f"with a vocabulary of {n:,}")
    said = (
        f"The {counted(len(narratives), noun)}{f' ({listed(whose)})' * bool(whose)} gave "
        f"{counted(len(tokens), kind.name.removesuffix('s'))}"
        + f" ({', '.join(which)})" * bool(which)
        + f", {kind.method}."
    )
    if types := getattr(kind, "semantic_types", ()):
        said += f" Of UMLS, only the semantic types {listed(types)} were kept."
    if kind.name == "concepts" and (own := len(getattr(kind, "stop_words", ()))):
        said += f" Matches of the study's own {counted(own, 'stop word')} were left out."
    if "dermatology" in kind.lexicon:
        said += " The dermatology lexicon comes with the software, and is model-labelled."
    if kind.name == "concepts" and (given := (results.corpus.segments["concept"] != "").sum()):
        said += f" The input named {counted(given, 'concept')} itself, which were taken as given."
    if "split" in tokens and kind.language:
        said += f" The language was set to {kind.language}."
    if results.learnt:
        said += (
            " The words of an utterance, of weight W in all, counted as at most "
            f"{results.learnt['evidence']}\u221aW observations; trial fits chose that factor."
        )
    if empty := int(np.sum(results.lengths == 0)):
        said += f" Of the narratives, {empty:,} gave none."
    return said


def of_pasted(results: Results) -> str:
    if results.tokenizer.pasted != "once":
        return ""
    return (
        f"Passages of {SHORTEST} or more words that an earlier narrative had word for word were "
        "left out, and no transition was counted across them."
    )


def of_codes(results: Results) -> str:
    if results.assignment.origin == "model":
        return ""
    sources = results.tokens["source"].value_counts()
    said = f"The researchers' {counted(len(results.names), 'code')} were the patterns"
    if results.coding is None:
        said += ", taken as given, and no model was fitted."
    else:
        overall = results.coding.kappas.iloc[0]
        said += (
            f". {results.coding.method} That kappa (Cohen, 1960) was {overall['kappa']:.2f} (95% "
            f"interval {overall['low']:.2f} to {overall['high']:.2f})."
        )
    if n := sources.get("left out", 0):
        said += f" Rows without a code ({n:,}) were left out, with the transitions across them."
    return said


def of_model(results: Results) -> str:
    if (model := results.model) is None:
        return ""
    said = (
        "Following earlier work on physicians' narratives (Guo, 2017), the sequences were modelled "
        "with an infinite hidden Markov model (Beal et al., 2002; Teh et al., 2006)"
    )
    priors = (
        f"{name} {_prior(getattr(model, name))}" for name in ("alpha", "gamma", "kappa", "eta")
    )
    return (
        said
        + " in its sticky form (Fox et al., 2011)" * bool(model.kappa)
        + f", with {listed(priors)}. The level of detail, which sets the priors that are not "
        + f"given, was {results.detail}."
    )


def of_sampling(results: Results) -> str:
    if (model := results.model) is None:
        return ""
    sampler = "beam sampling (Van Gael et al., 2008)"
    if model.moves == "beam":
        sampler += " alone"
    elif results.software.startswith(_WITHOUT_SPLITS):
        sampler += " and collapsed Gibbs sweeps"
    else:
        sampler += ", collapsed Gibbs sweeps and Metropolis-Hastings splits and merges of states"
    return (
        f"The posterior was sampled by {sampler}, in {counted(model.n_chains, 'chain')} of "
        f"{counted(model.n_warmup, 'warm-up sweep')} and {counted(model.n_draws, 'kept draw')}"
        + f", from {model.n_init_states} initial states" * bool(model.n_init_states)
        + f", with seed {model.random_state}. States were matched across draws"
        + " and chains" * (model.n_chains > 1)
        + f", and those that recurred ({len(results.names)}) are the patterns; "
        + f"{results.assignment.leftover:.1%} of the {results.tokenizer.tokens} lay in short-lived "
        + "states."
    )


def of_convergence(results: Results) -> str:
    if (model := results.model) is None:
        return ""
    verdict = results.convergence
    if verdict.status == "too few draws":
        return "There were too few draws to judge convergence."
    return f"{_of_r_hat(results, model)} {_of_stability(results, model)}"


def _of_r_hat(results: Results, model: InfiniteHMM) -> str:
    verdict, figures = results.convergence, "R-hat could not be computed"
    if len(r_hat := verdict.r_hat):
        figures = (
            f"The largest rank-normalised split R-hat (Vehtari et al., 2021) was "
            f"{r_hat.max():.2f}, where under {GOOD_R_HAT} is good"
        )
    outcome = _VERDICTS[verdict.cause or verdict.status]
    if model.n_chains == 1:
        failed = " The fit had not converged." * bool(verdict.cause)
        return f"{figures}. It compared parts of the one chain, which is a weak check.{failed}"
    agreement = f"The chains' agreement on the grouping was {model.agreement_:.2f} of 1"
    return f"{figures}. {agreement}, {outcome}."


def _of_stability(results: Results, model: InfiniteHMM) -> str:
    stability = results.assignment.stability
    what = "an upper limit on the" if model.n_chains == 1 else "the expected"
    return (
        f"Stability, {what} Dice overlap with a fit from another seed, was at least {STABLE} for "
        f"{np.sum(stability >= STABLE)} of the {counted(len(stability), 'pattern')} (range "
        f"{stability.min():.2f} to {stability.max():.2f})."
    )


def of_codebook(results: Results) -> str:
    shown_as, noun = results.shown_as, "pattern" if results.assignment.origin == "model" else "code"
    parts = np.bincount(shown_as[shown_as >= 0])
    done = [f"merged {parts[parts > 1].sum()} into {np.sum(parts > 1)}"] * bool(np.any(parts > 1))
    if n := np.sum(shown_as < 0):
        share = results.original.assignment.shares[shown_as < 0].sum()
        done.append(f"left out {n} ({share:.1%} of the {results.tokenizer.tokens})")
    if not done:
        return ""
    return (
        f"Of the {len(shown_as)} {noun}s, the researchers then {listed(done)}, which left "
        f"{len(results.names)}." + " No transition was counted across what was left out." * bool(n)
    )


def of_counts(results: Results) -> str:
    said = "Transitions were counted between neighbours within a narrative"
    if (n := len(results.assignment.draws)) > 1:
        said += f", in each of {n} draws, and averaged"
    spread = f", shared among {len(spaced(results.assignment.draws))} of the draws" * (n > 1)
    return (
        f"{said}. The 95% intervals of their shares and of the centralities are percentile "
        f"intervals, widened for small samples, from a bootstrap of whole {results.resampled} "
        f"(up to {DRAWS:,} resamples{spread}; Efron & Tibshirani, 1993). That of a rare transition "
        "also holds the score interval (Wilson, 1927)."
    )


def of_software(results: Results) -> str:
    said, now = f"The analysis used {results.software}.", versions().split(",")[0]
    return said + f" This report was made with {now}." * (results.software.split(",")[0] != now)


def _prior(prior: float | Gamma) -> str:
    if isinstance(prior, Gamma):
        return f"~ Gamma(shape {prior.shape:g}, rate {prior.rate:g})"
    return f"= {prior:.4g}"

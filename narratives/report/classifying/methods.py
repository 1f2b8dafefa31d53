"""A methods section that is true of one classification. Each function gives sentences, or ""."""

from narratives.classify import forest, lasso
from narratives.classify.evaluation import Evaluation
from narratives.classify.findings import WITH_MEASURES, WITH_PATTERNS
from narratives.classify.scores import N_RESAMPLES
from narratives.classify.sets import BASELINES
from narratives.data.provenance import versions
from narratives.messages import some
from narratives.report.classifying.wording import Wording
from narratives.report.fit.wording import listed
from narratives.report.page import counted

_MOST_NAMED = 30
_CUTS = {
    "sentences": "sentences",
    "segments": "the input's rows, turns or cues",
    "pauses": "stretches of speech between pauses",
}
_READING = {
    "cut_at": "Each narrative was cut off at the first match of \u201c{}\u201d.",
    "only_speaker": "Only the speech of \u201c{}\u201d was kept.",
}
_OF_A_SEQUENCE = (
    "share, the first and the last, the transitions, and which of each two begins first"
)


def methods(result: Evaluation, say: Wording) -> list[str]:
    """The paragraphs."""
    paragraphs = [
        [_of_task(result, say), _of_tokens(result, say), _of_folds(result, say)],
        [_of_features(result, say), _of_codes(say), _of_patterns(result, say)],
        [_of_classifiers(result), _of_scores(result, say)],
        [f"The analysis used {versions('scikit-learn', 'numpy')} (Pedregosa et al., 2011)."],
    ]
    return [" ".join(filter(None, parts)) for parts in paragraphs]


def _of_task(result: Evaluation, say: Wording) -> str:
    task = result.task
    noun = "simulated narrative" if result.simulated else "narrative"
    classes = zip(task.target.names, task.target.sizes, strict=True)
    said = (
        f"The label {say.label} was predicted in {counted(len(task.narratives), noun)}, as "
        f"{' or '.join(f'{name} (n = {n:,})' for name, n in classes)}."
    )
    left_out = (sentence.replace(" are left out", " were left out") for sentence in task.left_out)
    return " ".join([said, *left_out])


def _of_tokens(result: Evaluation, say: Wording) -> str:
    best = result.classifier
    tokenizer = best.tokenizer
    cut = f" ({_CUTS[best.split]})" if best.split else ""
    # How an utterance is weighed holds only for the patterns.
    how = "" if best.split else f", {tokenizer.kind.method}"
    said = [f"Narratives were read as {tokenizer.tokens}{cut}{how}."]
    if "dermatology" in tokenizer.lexicon:
        said.append("The dermatology lexicon comes with the software, and is model-labelled.")
    if tokenizer.pasted == "once":
        said.append("The later copies of any passage that several shared were left out.")
    said += [_READING[name].format(value) for name, value in best.reading.items()]
    if counting := [block for block in ("tfidf", "lda", "hmm") if block in say.blocks]:
        which = f"The features that go by single words ({', '.join(counting)})"
        if say.given and say.words == "codes":
            said.append(f"There was no text. {which} had the codes in their place.")
        elif say.given or best.split:
            said.append(f"{which} had every word of the {tokenizer.tokens}, function words too.")
    return " ".join(said)


def _of_folds(result: Evaluation, say: Wording) -> str:
    task = result.task
    whole = f" that kept each of the {counted(len(set(task.groups)), say.unit)} whole"
    return (
        f"Predictions were cross-validated in {len(set(task.folds))} stratified folds"
        + whole * (task.grouping != "none")
        + f", with seed {result.options.seed}. "
        + ("Apart from the patterns, features" if say.once else "Features")
        + " and classifiers were fitted to the training narratives of each fold."
    )


def _of_features(result: Evaluation, say: Wording) -> str:
    steps, measures = result.classifier.tokenizer.tokens, result.task.measures.columns
    single = "concepts" if say.words == "terms" else say.words
    described = {
        "tfidf": f"Single {single} (tfidf) were weighted by sublinear tf-idf (Salton & Buckley, "
        "1988).",
        "lda": "Topics (lda) were shares under latent Dirichlet allocation (Blei et al., 2003).",
        "hmm": "A finite hidden Markov model (hmm; Rabiner, 1989) was fitted by Baum-Welch, with "
        f"its size chosen by held-out likelihood, and gave each state's {_OF_A_SEQUENCE}.",
        "length": "The baseline of length was the logarithms of the numbers of words and of "
        f"{'analysed words' if steps == 'words' else steps}.",
        "speaker": "The baseline of speaker was who spoke.",
        "measures": f"The measures were {counted(len(measures), 'further column')} "
        f"({some(measures, _MOST_NAMED)}), standardised, and where blank set to the median.",
    }
    sets = result.scores["features"].unique()
    opening = f"The feature {'sets were' if len(sets) > 1 else 'set was'} {listed(sets)}."
    return " ".join([opening, *(text for name, text in described.items() if name in say.blocks)])


def _of_codes(say: Wording) -> str:
    if not (say.given and "ihmm" in say.blocks):
        return ""
    return (
        "The set called ihmm needed no model of patterns. From the rows' codes, as renamed, merged "
        f"or left out by any codebook, it took each code's {_OF_A_SEQUENCE}."
    )


def _of_patterns(result: Evaluation, say: Wording) -> str:
    if say.given or "ihmm" not in say.blocks:
        return ""
    said = [
        "Following earlier work on physicians' narratives (Guo, 2017), patterns (ihmm) were the "
        "recurring states of an infinite hidden Markov model (Beal et al., 2002; Teh et al., "
        f"2006), and gave each pattern's {_OF_A_SEQUENCE}."
    ]
    if say.once:
        origin = (
            "taken from an earlier fit" if result.from_study else "fitted once, to all narratives"
        )
        said.append(
            f"They were {origin}, and shared by all folds. The model was not given the labels, but "
            "held-out text was not kept from it, so their scores may be optimistic."
        )
    if not (say.once and result.from_study):
        said.append(_of_sampling(result, say))
    if result.classifier.split:
        kind = result.classifier.tokenizer.kind
        directions = ", the embeddings' directions" * bool(getattr(kind, "embed", None))
        when = (
            "once, with the patterns" if say.once else "from the training narratives of each fold"
        )
        said.append(
            f"The model's steps were the utterances, {kind.method}. The words' weights{directions} "
            f"and the weight of an utterance as a whole were learnt {when}."
        )
    return " ".join(filter(None, [*said, _of_convergence(result, say), _of_earlier(result, say)]))


def _of_sampling(result: Evaluation, say: Wording) -> str:
    options = result.options
    priors = [
        f"{name} {value}"
        for name in ("alpha", "gamma", "kappa", "eta")
        if (value := getattr(options, name)) is not None
    ]
    return (
        ("The model was fitted " if say.once else "Each fold fitted its own model, ")
        + (
            "with the priors of an earlier fit"
            if result.from_study
            else f"at {options.detail} detail" + f" with {listed(priors)}" * bool(priors)
        )
        + ", by beam sampling (Van Gael et al., 2008)"
        + (" alone" if options.moves == "beam" else " and collapsed Gibbs sweeps")
        + f", in {counted(options.chains, 'chain')} of {counted(options.warmup, 'warm-up sweep')} "
        + f"and {counted(options.draws, 'kept draw')}"
        + f", from {options.init_states} initial states" * bool(options.init_states)
        + "."
    )


def _of_convergence(result: Evaluation, say: Wording) -> str:
    converged = result.converged
    if result.options.chains == 1 and not (say.once and result.from_study):
        return "With one chain, convergence was not checked."
    if len(converged) > 1:
        return (
            f"The check of convergence was passed by {sum(converged)} of the {len(converged)} fits."
        )
    if all(converged):
        return "That fit passed the check of convergence."
    return "That fit was not shown to have converged."


def _of_earlier(result: Evaluation, say: Wording) -> str:
    if not result.from_study:
        return ""
    patterns = "the earlier fit's patterns, as renamed, merged or left out by any codebook"
    if say.once:
        return f"The folds, the ranking and the saved classifier all used {patterns}."
    return (
        f"The ranking and the saved classifier used {patterns}. The folds did not, so the scores "
        "are not of those very patterns."
    )


def _of_classifiers(result: Evaluation) -> str:
    described = {
        "lasso": "The lasso (Tibshirani, 1996) was a logistic regression whose penalty was chosen "
        f"by log loss in up to {lasso.INNER_FOLDS} inner folds"
        + ", grouped likewise" * (result.task.grouping != "none")
        + ".",
        "forest": f"The random forest (Breiman, 2001) had {forest.N_TREES} trees, on at most "
        f"{forest.N_SCREENED} features that correlated most with the label in its training "
        "narratives.",
    }
    return " ".join(described[name] for name in result.scores["classifier"].unique())


def _of_scores(result: Evaluation, say: Wording) -> str:
    features = result.scores["features"]
    n_baselines = int(features.isin(BASELINES).sum())
    n_rivals = len(features) - n_baselines or n_baselines
    said = (
        "The score was the area under the ROC curve (AUC; Hanley & McNeil, 1982) of the pooled "
        "held-out predictions. Its 95% interval is a t interval on the logit scale, with the "
        f"standard error of {counted(N_RESAMPLES, 'bootstrap resample')} of the {say.unit}s (Efron "
        "& Tibshirani, 1993) or, where one was made and is larger, of a jackknife. All "
        "variances were doubled, since each fold's narratives also train the other folds' "
        "classifiers. Intervals do not allow for training again."
    )
    if len(features) > 1:
        said += " Differences were paired in each resample, with an expanded percentile interval."
    against = "chance" + " and with the best baseline" * (0 < n_baselines < len(features))
    if n_rivals > 1:
        said += (
            f" The best of the {n_rivals} pairs of feature set and classifier"
            + ", baselines aside," * (0 < n_baselines < len(features))
            + f" was compared with {against} under Bonferroni's correction."
        )
    else:
        said += f" The result was compared with {against}."
    planned = [name for name in (WITH_PATTERNS, WITH_MEASURES) if {name, "tfidf"} <= set(features)]
    if planned:
        said += (
            f" The comparison of {listed(planned)} with tfidf is fixed by the software and was not "
            "adjusted."
        )
    return said

"""One of each object that the documented functions return, made from very little."""

import hashlib
import re
import warnings

import numpy as np

from narratives import topics as factorisations
from narratives.agreement import lexical_consensus
from narratives.classify import narrative_table
from narratives.readers import read_corpus
from narratives.study import agreement, classify, fit, topics
from narratives.study.simulation import simulate_study
from narratives.tokens import ConceptExtractor, Tokenizer

_TABLES = {
    "narratives.corpus.Corpus": "narratives segments",
    "narratives.study.Study": "patterns transitions tokens narratives",
    "Study.compare()": "table significant examples",
    "narratives.study.Classification": "scores predictions ranking misjudged",
    "Classification.task": "narratives",
    "narratives.study.Topics": "topics terms clusters cluster_terms scores",
    "narratives.study.Agreement": "cases narratives correlations",
}


def results():
    """By the name of the object's class if that can be imported, or else by the way to it."""
    table = simulate_study(np.random.default_rng(0), 6, 6).assign(diagnosis="psoriasis")
    with warnings.catch_warnings(action="ignore"):
        study = fit(table, chains=2, warmup=20, draws=10, jobs=1)
        comparison = study.compare("correct", permutations=19)
        classified = classify(
            table, "correct", features="tfidf,length", classifiers="lasso", folds=2, jobs=1
        )
        return {
            "ihmm.InfiniteHMM": study.model,
            "narratives.corpus.Corpus": study.corpus,
            "narratives.tokens.Tokenizer": study.tokenizer,
            "narratives.tokens.ConceptExtractor": ConceptExtractor("words").fit(["a plaque"]),
            "narratives.study.Study": study,
            "Study.plot": study.plot,
            "Study.convergence": study.convergence,
            "Study.compare()": comparison,
            "Study.compare().groups": comparison.groups,
            "Study.compare().method": comparison.method,
            "narratives.study.Classification": classified,
            "narratives.classify.Classifier": classified.classifier,
            "Classification.task": classified.task,
            "Classification.task.target": classified.task.target,
            "Classification.options": classified.options,
            "Classification.findings[0]": classified.findings[0],
            "narratives.study.Topics": topics(table, topics=2, clusters=2),
            "narratives.study.Agreement": agreement(table, target="diagnosis", against="correct"),
            **_fitted_factorisations(),
        }


def columns_of_tables(results):
    """The index and the columns of each DataFrame that Python callers get."""
    study, tokenizer = results["narratives.study.Study"], results["narratives.tokens.Tokenizer"]
    tokens = tokenizer.tokenize(study.corpus)
    tables = {
        "InfiniteHMM.diagnostics()": study.model.diagnostics(),
        "Tokenizer.tokenize()": tokens,
        "narrative_table()": narrative_table(study.corpus, tokens),
        "lexical_consensus()": lexical_consensus(tokens, study.corpus.narratives),
    }
    for way, names in _TABLES.items():
        tables |= {f"{way}.{name}": getattr(results[way], name) for name in names.split()}
    return {
        name: {
            "index": table.index.name,
            "columns": [c for c in table if not re.fullmatch(r"pattern_[1-9]\d*", c)],
        }
        for name, table in tables.items()
    }


def demo_digests():
    """Of the demo's transcripts for seed 0, and of the tokens of the first physician's."""
    table = simulate_study(np.random.default_rng(0))
    corpus = read_corpus(table.head(48))
    columns = ["id", "case", "speaker", "text", "correct", "correctness", "confidence"]
    tables = {"transcripts": table[columns]}
    for kind in ("concepts", "words"):
        tables[kind] = Tokenizer(kind).tokenize(corpus)[["id", "position", "token", "unit"]]
    texts = {name: t.to_csv(index=False, lineterminator="\n") for name, t in tables.items()}
    return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}


def _fitted_factorisations():
    rng = np.random.default_rng(0)
    X, cube, y = rng.random((12, 6)), rng.random((12, 4, 3)), np.arange(12) % 2
    calls = {
        "AnchorConcepts": ((2,), (X,)),
        "GraphNMF": ((2,), (X,)),
        "GuidedNMF": ((2, [[0, 1]]), (X,)),
        "HierarchicalNCPD": (((3, 2),), (cube,)),
        "HierarchicalNMF": (((3, 2),), (X, y)),
        "KnowledgeGuidedNMF": ((2, np.ones((6, 6))), (X,)),
        "MultimodalGraphNMF": ((2,), ([X, X],)),
        "NeuralNCPD": (((3, 2),), (cube,)),
        "NeuralNMF": (((3, 2),), (X, y)),
        "SemiSupervisedNCPD": ((2,), (cube, y)),
        "SemiSupervisedNMF": ((2,), (X, y)),
    }
    fitted = {}
    for name, (arguments, data) in calls.items():
        model = getattr(factorisations, name)(*arguments, max_iter=2, random_state=0)
        fitted[f"narratives.topics.{name}"] = model.fit(*data)
    return fitted

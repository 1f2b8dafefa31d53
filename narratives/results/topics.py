"""The result of `narratives topics`: from a fit to its tables, figures and folder."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from narratives.errors import InputWarning
from narratives.plots.clusters import draw_confusion, draw_sorted_matrix
from narratives.plots.topics import draw_profiles, draw_terms
from narratives.report.page import REPORT, render
from narratives.results.saving import result_files
from narratives.storage.files import File
from narratives.storage.folder import ResultsFolder
from narratives.topic_analysis.documents import Documents
from narratives.topic_analysis.models import TopicFit
from narratives.topics import baseline_clusters, clustering_scores, results
from narratives.topics.clustering import NO_CLUSTER, k_means
from narratives.topics.errors import ClusterCountError
from narratives.topics.matrices import Array

FILES = ("topics.csv", "clusters.csv", "terms.csv", "weights.csv", REPORT)
BASELINES = {"k-means": "kmeans", "spectral clustering": "spectral", "LSA": "lsa"}
SHUFFLES = 10
_TABLES = ("topics", "clusters", "terms", "weights", "scores", "profiles", "prediction")


class Topics(results.TopicTables):
    """The tables of `TopicTables`, with their figures."""

    def figures(self) -> dict[str, Figure]:
        """`terms` and `matrix`; `confusion` and `profiles` if there are those tables."""
        finest = self.topics[self.topics["level"] == 0]
        drawn = {"terms": draw_terms(finest, self.terms[self.terms["level"] == 0])}
        if self.profiles is not None:
            drawn["profiles"] = draw_profiles(self.profiles, finest["terms"].tolist())
        if self.confusion is not None:
            drawn["confusion"] = draw_confusion(self.confusion)
        return drawn | {"matrix": draw_sorted_matrix(self.matrix)}

    def save(self, folder: File, figures: str | None = None) -> None:
        """Write the tables and `report.html`, and the figures as "pdf", "svg" or "png"."""
        drawn = self.figures()
        page = render("topics.html", found=self, drawn=drawn, **self.settings)
        tables = {name: getattr(self, name) for name in _TABLES}
        ResultsFolder(Path(folder), "topics").save(result_files(tables, page, drawn, [figures]))


def describe(
    fitted: TopicFit,
    documents: Documents,
    narratives: pd.DataFrame,
    settings: dict[str, Any],
    said: list[str],
) -> Topics:
    """Cluster the documents by their weights, and tabulate everything for all `narratives`."""
    rng = np.random.default_rng(settings["seed"])
    levels, orders = zip(*map(results.by_size, fitted.levels), strict=True)
    labels = getattr(fitted.model, "labels_", None)
    if labels is None:
        labels = k_means(levels[0].weights, settings["clusters"], rng)[0]
    labels = results.numbered_by_size(labels)
    ids = documents.narratives.index
    if (labels == NO_CLUSTER).any():
        warnings.warn(
            f"Narratives that resemble no topic ({np.sum(labels == NO_CLUSTER):,}) get cluster -1.",
            InputWarning,
            stacklevel=2,
        )

    topics, terms = results.topic_tables(list(levels), documents.terms)
    if fitted.seeds:
        topics["seed_words"] = [", ".join(fitted.seeds.get(topic, [])) for topic in orders[0]]
    shares = pd.DataFrame(results.shares_of(levels[0].weights), ids)
    shares = shares.reindex(narratives.index, fill_value=0.0)
    clusters = pd.DataFrame(
        {
            "cluster": pd.Series(labels, ids).reindex(narratives.index, fill_value=NO_CLUSTER),
            "topic": shares.idxmax(axis=1).where(shares.any(axis=1), NO_CLUSTER),
        }
    ).join(narratives[["case", "speaker"]])
    profiles = fitted.profiles
    if profiles is not None:
        values = results.shares_of(profiles.to_numpy()[orders[0]])
        profiles = pd.DataFrame(values, columns=profiles.columns).rename_axis("topic")

    known = clusters[clusters["case"] != ""]
    scores = confusion = None
    if known["case"].nunique() > 1 and known["case"].duplicated().any():
        scores = _scores(fitted.name, known, documents, settings["clusters"], settings["seed"])
        confusion = results.confusion_table(known["case"], known["cluster"])
    cluster_terms, matrix = results.cluster_tables(documents.X, labels, ids, documents.terms)
    return Topics(
        method=fitted.name,
        model=fitted.model,
        topics=topics,
        terms=terms,
        weights=shares.add_prefix("topic_"),
        clusters=clusters.reset_index(),
        cluster_terms=cluster_terms,
        scores=scores,
        confusion=confusion,
        profiles=profiles,
        prediction=fitted.prediction,
        matrix=matrix,
        settings=settings,
        warnings=said,
    )


def _scores(
    name: str, known: pd.DataFrame, documents: Documents, n_clusters: int, seed: int
) -> pd.DataFrame:
    """The clusters, the baselines' and chance, each against the cases."""

    def score(clusters: Array) -> Array:
        return np.array(clustering_scores(known["case"], clusters))

    ours = known["cluster"].to_numpy()
    rows = {name: score(ours)}
    for baseline, method in BASELINES.items():
        try:
            found = baseline_clusters(documents.X, n_clusters, method, random_state=seed)
        except ClusterCountError:
            message = f"There is no score for {baseline}: the narratives are too few for it."
            warnings.warn(message, InputWarning, stacklevel=2)
            continue
        by_id = pd.Series(found, documents.narratives.index)
        rows[baseline] = score(by_id.reindex(known.index, fill_value=NO_CLUSTER).to_numpy())
    rng = np.random.default_rng(seed)
    rows["chance"] = np.mean([score(rng.permutation(ours)) for _ in range(SHUFFLES)], axis=0)
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["accuracy", "nmi", "ami"])
    return table.rename_axis("method").reset_index()

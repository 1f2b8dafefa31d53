"""Matrix and tensor factorisations as scikit-learn estimators: arrays in, arrays out."""

from narratives.topics.anchors import AnchorConcepts
from narratives.topics.clustering import ClusteringScores, baseline_clusters, clustering_scores
from narratives.topics.graph import GraphNMF
from narratives.topics.guided import GuidedNMF
from narratives.topics.hierarchical import HierarchicalNMF, NeuralNMF
from narratives.topics.knowledge import KnowledgeGuidedNMF
from narratives.topics.multimodal import MultimodalGraphNMF
from narratives.topics.semisupervised import SemiSupervisedNMF
from narratives.topics.semisupervised_tensor import SemiSupervisedNCPD
from narratives.topics.tensor_hierarchy import HierarchicalNCPD, NeuralNCPD

__all__ = [
    "AnchorConcepts",
    "ClusteringScores",
    "GraphNMF",
    "GuidedNMF",
    "HierarchicalNCPD",
    "HierarchicalNMF",
    "KnowledgeGuidedNMF",
    "MultimodalGraphNMF",
    "NeuralNCPD",
    "NeuralNMF",
    "SemiSupervisedNCPD",
    "SemiSupervisedNMF",
    "baseline_clusters",
    "clustering_scores",
]

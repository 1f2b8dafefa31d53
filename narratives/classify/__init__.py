"""Predicting a label from narratives: the features, the folds and the scores."""

from narratives.classify.classifier import Classifier
from narratives.classify.features import narrative_table
from narratives.classify.sets import feature_set

__all__ = ["Classifier", "feature_set", "narrative_table"]

"""Features that are numbers already, such as measures of gaze or a speaker's years in practice."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from narratives.classify.features import Features, Narratives, measures_in
from narratives.errors import InputError
from narratives.messages import option, some

MEASURES = "measures"
_FAR = 5  # standard deviations


class MeasureFeatures(Features):
    """Each measure as a standard score. A blank gets the median of the training narratives."""

    _arrays, _texts = ("medians_", "means_", "scales_"), ("names_",)

    def fit(self, X: Narratives, y: Any = None) -> Self:
        measures = measures_in(X)
        if not len(measures.columns):
            raise InputError(
                "These features need measures: pass narrative_table(corpus, tokens, measures)."
            )
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        scaler = StandardScaler().fit(imputer.fit_transform(measures.to_numpy()))
        self.names_ = list(measures)
        self.medians_, self.means_, self.scales_ = imputer.statistics_, scaler.mean_, scaler.scale_
        return self

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        block = super().from_record(record)
        if {getattr(block, name).shape for name in cls._arrays} != {(len(block.names_),)}:
            raise ValueError("the arrays differ in their measures")
        return block

    def transform(self, X: Narratives) -> np.ndarray:
        check_is_fitted(self)
        values = needed_measures(measures_in(X), self.names_).to_numpy()
        return (np.where(np.isnan(values), self.medians_, values) - self.means_) / self.scales_

    def far_off(self, X: Narratives) -> list[str]:
        """The measures whose typical value is unlike that of training, as in another unit."""
        medians = needed_measures(measures_in(X), self.names_).median()
        return list(medians.index[abs(medians - self.medians_) > _FAR * self.scales_])

    def describe(self) -> list[tuple[str, str]]:
        return [("measure", name) for name in self.names_]


def needed_measures(measures: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """The columns that a classifier was trained on, in its order."""
    if lacking := [name for name in names if name not in measures]:
        raise InputError(
            f"The classifier uses measures that are not given: {some(lacking, 10)}. Give "
            f"{option('with_')} a table that has numbers in those columns, as in training.",
            parameter="with_",
        )
    return measures[list(names)]

"""How well classifiers do with the features that the constraint score and its peers pick."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.neighbors import KNeighborsClassifier

import warehouse_fs as wfs

Selector = Callable[[pd.DataFrame, pd.Series, int], list[str]]

MOST_ROWS = 4_000


def encoded(features: pd.DataFrame, train: pd.Index) -> pd.DataFrame:
    """Each feature as columns with a total variance of 1 over the training rows."""
    blocks = {}
    for name, values in features.items():
        is_number = pd.api.types.is_numeric_dtype(values)
        block = values.astype(float).to_frame() if is_number else pd.get_dummies(values, dtype=float)
        blocks[name] = (block - block.loc[train].mean()) / np.sqrt(block.loc[train].var().sum())
    return pd.concat(blocks, axis="columns").replace([np.inf, -np.inf, np.nan], 0)


def constraint(features: pd.DataFrame, labels: pd.Series, k: int, variant: str = "conditional") -> list[str]:
    table = pd.concat([features, labels.rename("_label")], axis="columns")
    return wfs.select_constraint(table, target="_label", k=k, variant=variant)["feature"].tolist()


def labelled_only(features: pd.DataFrame, labels: pd.Series, k: int) -> list[str]:
    return constraint(features[labels.notna()], labels.dropna(), k)


def anova(features: pd.DataFrame, labels: pd.Series, k: int) -> list[str]:
    """A text column gets the F score of its best level."""
    columns = encoded(features, features.index)[labels.notna()]
    with warnings.catch_warnings(action="ignore"):  # It warns of columns that are constant.
        scores = pd.Series(f_classif(columns.to_numpy(), labels.dropna())[0], columns.columns)
    return scores.fillna(0).groupby(level=0, sort=False).max().nlargest(k).index.tolist()


SELECTORS: dict[str, Selector] = {
    "conditional": constraint,
    "labelled rows only": labelled_only,
    "trace": partial(constraint, variant="trace"),
    "ANOVA F": anova,
}


def measure(path: Path, target: str, share: float) -> pd.Series:
    """Each selector's mean accuracy and, with two classes, the AUC of a logistic regression on its picks."""
    features = _read(path)
    classes = features.pop(target)
    k = int(np.clip(features.shape[1] // 4, 3, 20))
    results = []
    for train, test in StratifiedShuffleSplit(5, test_size=0.5, random_state=0).split(features, classes):
        known = classes[train]  # The split has shuffled them, so the first of each class are a random few.
        by_class = known.groupby(known)
        labels = known.where(by_class.cumcount() < (share * by_class.transform("size")).round().clip(lower=2))
        for name, selector in SELECTORS.items():
            values = encoded(features[selector(features.loc[train], labels, k)], train).to_numpy()
            neighbours = KNeighborsClassifier(1).fit(values[train], known)
            results.append(("accuracy", name, neighbours.score(values[test], classes[test])))
            if classes.nunique() == 2:
                odds = (
                    LogisticRegression(max_iter=500).fit(values[train], known).decision_function(values[test])
                )
                results.append(("AUC", name, roc_auc_score(classes[test], odds)))
    return pd.DataFrame(results).groupby([0, 1], sort=False)[2].mean()


def _read(path: Path) -> pd.DataFrame:
    if path.suffix == ".parquet":
        frame = pd.read_parquet(path)
    else:
        frame = pd.read_csv(path, sep=None, engine="python", na_values=" ")
    if len(frame) > MOST_ROWS:
        frame = frame.sample(MOST_ROWS, random_state=0, ignore_index=True)
    return frame.drop(columns="customerID", errors="ignore")

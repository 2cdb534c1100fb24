"""How well the kept groups predict for users that the selection never saw."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

from warehouse_fs.sklearn import L1GbdtSelector


def aucs(split: list[Any], kept: np.ndarray) -> np.ndarray:
    """Test AUC by LightGBM and by logistic regression, each with its own defaults."""
    train, test, train_y, test_y = split
    train, test = (sparse.csr_matrix(part[:, kept], dtype=float).log1p() for part in (train, test))
    models: list[Any] = [LGBMClassifier(verbosity=-1, n_jobs=1), LogisticRegression(max_iter=1000)]
    return np.array(
        [roc_auc_score(test_y, model.fit(train, train_y).predict_proba(test)[:, 1]) for model in models]
    )


def public_sets(folder: Path) -> Iterator[tuple[str, sparse.csr_array, np.ndarray]]:
    words = pd.read_csv(folder / "BASEHOCK_counts.csv").pivot_table("count", "doc_id", "term", fill_value=0)
    labels = pd.read_csv(folder / "BASEHOCK_labels.csv", index_col="doc_id")["label"]
    yield "BASEHOCK", sparse.csr_array(words.reindex(labels.index, fill_value=0)), labels.to_numpy()
    spam = pd.read_csv(folder / "spambase.csv")
    yield "spambase", sparse.csr_array(spam.drop(columns="class")), spam["class"].to_numpy()
    areas = pd.read_csv(folder / "msweb_visits.csv").value_counts().unstack(fill_value=0).sort_index()
    for area in areas.sum().nlargest(2).index:
        yield f"msweb {area}", sparse.csr_array(areas.drop(columns=area)), areas[area].to_numpy()


def compare(counts: sparse.csr_array, labels: np.ndarray, seed: int) -> Iterator[dict[str, Any]]:
    """Both models' choice, and each model's share of it, against all groups."""
    split = train_test_split(counts, labels, test_size=0.3, stratify=labels, random_state=seed)
    groups = L1GbdtSelector(allow="*").fit(split[0], split[2]).groups_
    groups = groups.sort_values("group", key=lambda names: names.str[1:].astype(int))
    choices = {
        "all": np.ones(len(groups), bool),
        "both": groups["selected"],
        "L1 alone": groups["reason"].str.contains("both|regression"),
        "GBDT alone": groups["reason"].str.contains("both|trees"),
    }
    for choice, kept in choices.items():
        trees, linear = aucs(split, np.asarray(kept))
        yield {"choice": choice, "groups": kept.sum(), "trees": trees, "linear": linear}

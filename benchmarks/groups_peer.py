"""The direct pipeline: pivot the log to a dense pandas frame, then scikit-learn and LightGBM.

Its settings are fixed at values that suit the generated logs, so it spends no time on choosing them.
"""

from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

BINS = 4


def select(users_file: Path, visits_file: Path) -> tuple[list[str], float, float]:
    """The sites kept, and the held-out AUC with all sites and with those."""
    clicked = pd.read_parquet(users_file).set_index("user_id")["clicked"]
    counts = pd.read_parquet(visits_file).set_index(["user_id", "site"])["visits"].astype(np.float32)
    counts = counts.unstack(fill_value=0).reindex(clicked.index, fill_value=0)
    train, test = train_test_split(clicked.index, test_size=0.2, stratify=clicked, random_state=0)

    def boost(sites: pd.Index) -> tuple[lightgbm.Booster, float]:
        features = np.hstack([counts[sites] > 0, counts[sites]])
        trees = lightgbm.train(
            {"objective": "binary", "min_gain_to_split": 15, "verbosity": -1},
            lightgbm.Dataset(features[train], clicked[train]),
            valid_sets=[lightgbm.Dataset(features[test], clicked[test])],
            callbacks=[lightgbm.early_stopping(10, verbose=False)],
        )
        return trees, roc_auc_score(clicked[test], trees.predict(features[test]))

    trees, auc_all = boost(counts.columns)
    splits = trees.feature_importance("split").reshape(2, -1)
    gains = trees.feature_importance("gain").reshape(2, -1) / np.maximum(splits, 1)
    measures = [_weights(counts.loc[train], clicked[train]), splits.mean(axis=0), gains.mean(axis=0)]
    kept = counts.columns[np.any([measure >= 0.1 * measure.max() for measure in measures], axis=0)]
    return list(kept), auc_all, boost(kept)[1]


def _weights(counts: pd.DataFrame, clicked: pd.Series) -> np.ndarray:
    columns = []
    for site in counts:
        frequency = counts[site].to_numpy()
        cuts = np.quantile(frequency[frequency > 0], np.linspace(0, 1, BINS + 1)[1:-1])
        bins = np.where(frequency > 0, np.searchsorted(cuts, frequency), -1)
        columns += [frequency > 0, *(bins == number for number in range(BINS))]
    # liblinear is deprecated, but by far the quickest of scikit-learn's solvers here.
    model = LogisticRegression(alpha=20, l1_ratio=1, solver="liblinear", tol=1e-3, random_state=0)
    model.fit(np.array(columns).T, clicked)
    return np.abs(model.coef_).reshape(-1, 1 + BINS).mean(axis=1)

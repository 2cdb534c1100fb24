"""The published method, step by step on dense arrays. It shares only the trees' settings with ours."""

import lightgbm
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from warehouse_fs.learning.trees import TREES


def measures(frequencies, clicked, cuts, penalty):
    """`frequencies` has a column per group. Every group's bins are (0, cuts[0]], (cuts[0], cuts[1]], ..."""
    flags = (frequencies > 0).astype(float)

    columns = {}
    for group in frequencies:
        columns[group, "flag"] = flags[group]
        for lower, upper in zip([0, *cuts], cuts, strict=False):
            columns[group, upper] = (frequencies[group] > lower) & (frequencies[group] <= upper)
    design = pd.DataFrame(columns).astype(float)
    regression = LogisticRegression(
        alpha=penalty, l1_ratio=1, solver="saga", tol=1e-6, max_iter=5000, random_state=0
    )
    coefficients = pd.Series(regression.fit(design.to_numpy(), clicked).coef_[0], design.columns)

    trees = lightgbm.train(TREES, lightgbm.Dataset(np.hstack([flags, frequencies]), clicked))
    splits = trees.trees_to_dataframe().dropna(subset="split_feature")

    rows = {}
    for number, group in enumerate(frequencies):
        features = [f"Column_{number}", f"Column_{number + frequencies.shape[1]}"]
        gains = [splits.loc[splits["split_feature"] == name, "split_gain"] for name in features]
        rows[group] = {
            "weight": coefficients[group].abs().mean(),
            "n_split": np.mean([len(each) for each in gains]),
            "gain": np.mean([each.mean() if len(each) else 0 for each in gains]),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def weak_sets(table, a1, a2, a3):
    shares = {"weight": a1, "n_split": a2, "gain": a3}
    return [set(table.index[table[name] < share * table[name].max()]) for name, share in shares.items()]

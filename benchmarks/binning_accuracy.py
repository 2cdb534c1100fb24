"""Merged bins beside optbinning's: python -m benchmarks.binning_accuracy FOLDER

It needs `pip install optbinning`. Both get bins of 5 % or more, whose neighbours differ at the 5 % level.
`monotone` meets its trend auto_asc_desc, and `optimal` its trend auto.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from optbinning import BinningProcess
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedShuffleSplit

from warehouse_fs.sklearn import WoeEncoder
from warehouse_fs.sources import open_table

SPLITS = 5
TRENDS = {"monotone": "auto_asc_desc", "optimal": "auto"}
TABLES = {
    "HELOC": ("credit/heloc.csv", "RiskPerformance", [-9, -8, -7]),
    "HMEQ": ("credit/hmeq.csv", "BAD", None),
    "German credit": ("credit-g.csv", "class", None),
    "bank": ("bank-full.csv", "y", None),
    "adult": ("adult.parquet", "income", None),
    "Lending Club, early": ("credit/lending_club_early.csv.gz", "loan_status", None),
    "Telco": ("WA_Fn-UseC_-Telco-Customer-Churn.csv", "Churn", None),
    "spambase": ("spambase.csv", "spam", None),
}


def read(path: Path, target: str) -> tuple[pd.DataFrame, pd.Series]:
    with open_table(path) as table:
        frame = (
            table.engine.fetch(f"FROM {table.sql}").to_pandas().drop(columns="customerID", errors="ignore")
        )
    y = frame.pop(target if target in frame else frame.columns[-1])
    texts = frame.select_dtypes(exclude="number")
    return frame.astype(dict.fromkeys(texts, object)), (y == y.value_counts().idxmin()).astype(int)


def peer(X: pd.DataFrame, y: pd.Series, binning: str, special: list[int] | None) -> BinningProcess:
    numbers = list(X.select_dtypes("number"))
    return BinningProcess(
        list(X),
        min_bin_size=0.05,
        max_pvalue=0.05,
        special_codes=special and {str(code): [code] for code in special},
        categorical_variables=[name for name in X if name not in numbers] or None,
        binning_fit_params={name: {"monotonic_trend": TRENDS[binning]} for name in numbers},
    ).fit(X, y)


def compare(X: pd.DataFrame, y: pd.Series, binning: str, special: list[int] | None) -> list[float]:
    """Each one's in-sample IV over the numbers, and then each one's mean test AUC."""
    numbers, ours = X.select_dtypes("number"), WoeEncoder(binning, special=special)
    ivs = [ours.fit(numbers, y).result_["iv"].sum(), peer(numbers, y, binning, special).summary()["iv"].sum()]
    aucs = []
    for train, test in StratifiedShuffleSplit(SPLITS, test_size=0.3, random_state=0).split(X, y):
        theirs = peer(X.iloc[train], y.iloc[train], binning, special)
        encoded = [
            ours.fit(X.iloc[train], y.iloc[train]).transform(X),
            theirs.transform(X, metric_missing="empirical", metric_special="empirical").to_numpy(float),
        ]
        models = [LogisticRegression(max_iter=1000).fit(woe[train], y.iloc[train]) for woe in encoded]
        risks = [model.decision_function(woe[test]) for model, woe in zip(models, encoded, strict=True)]
        aucs.append([roc_auc_score(y.iloc[test], risk) for risk in risks])
    return [*ivs, *np.mean(aucs, axis=0)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for binning in sys.argv[2:] or TRENDS:
        print(f"\n{binning}: our IV over theirs; our AUC; theirs")
        for title, (file, target, special) in TABLES.items():
            iv, their_iv, auc, their_auc = compare(*read(Path(sys.argv[1], file), target), binning, special)
            print(f"  {title:<22}{iv / their_iv:8.3f}{auc:8.4f}{their_auc:8.4f}", flush=True)

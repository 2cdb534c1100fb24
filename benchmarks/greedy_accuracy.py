"""mRMR, JMI and CMIM against the top k of `score`: python -m benchmarks.greedy_accuracy FOLDER

Features are picked on the training rows alone. Two models learn from them, and are scored on the others.
"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import warehouse_fs as wfs
from tests.support.madelon import MADELON_INFORMATIVE

FOLDS = 5
TABLES = {
    "Telco": ("WA_Fn-UseC_-Telco-Customer-Churn.csv", "Churn", 5),
    "bank": ("bank-full.csv", "y", 5),
    "adult": ("adult.parquet", "income", 5),
    "German credit": ("credit-g.csv", "class", 5),
    "spambase": ("spambase.csv", "class", 10),
    "ionosphere": ("ionosphere.csv", "class", 5),
    "wdbc": ("semi/wdbc.csv", "label", 5),
    "sonar": ("semi/sonar.csv", "label", 10),
    "madelon": ("semi/madelon.parquet", "label", 20),
}


def top_k(table: pd.DataFrame, *, target: str, k: int) -> pd.DataFrame:
    scores = wfs.score(table, target=target)
    return scores[scores["verdict"].isin(["useful", "weak", "noise"])].head(k)


SELECTORS = {"top k": top_k, "mRMR": wfs.select_mrmr, "JMI": wfs.select_jmi, "CMIM": wfs.select_cmim}


def read(path: Path) -> pd.DataFrame:
    if path.suffix == ".parquet":
        return pd.read_parquet(path)
    return pd.read_csv(path, sep=";" if "bank" in path.name else ",", na_values=[" "])


def compare(table: pd.DataFrame, target: str, k: int) -> pd.Series:
    """Mean AUC for each model and selector."""
    y, results = table[target], []
    for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(table, y):
        for name, select in SELECTORS.items():
            X = pd.get_dummies(table[select(table.iloc[train], target=target, k=k)["feature"]]).fillna(0)
            models = {
                "trees": ExtraTreesClassifier(60, min_samples_leaf=5, random_state=0),
                "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
            }
            for kind, model in models.items():
                chances = model.fit(X.iloc[train], y.iloc[train]).predict_proba(X.iloc[test])[:, 1]
                results.append((kind, name, roc_auc_score(y.iloc[test], chances)))
    results_frame = pd.DataFrame(results, columns=["model", "selector", "auc"])
    return results_frame.groupby(["model", "selector"], sort=False)["auc"].mean()


def main(folder: Path) -> None:
    madelon = read(folder / TABLES["madelon"][0])
    informative = madelon.drop(columns="label").columns[MADELON_INFORMATIVE]
    for name, select in SELECTORS.items():
        picks = select(madelon, target="label", k=20)["feature"]
        print(f"madelon, {name}: {picks.isin(informative).sum()} of {len(picks)} picks are informative")
    aucs = pd.DataFrame(
        {name: compare(read(folder / file), target, k) for name, (file, target, k) in TABLES.items()}
    )
    print(aucs.assign(mean=aucs.mean(axis="columns")).T[["trees", "logistic"]].round(3).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))

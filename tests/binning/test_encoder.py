import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import warehouse_fs as wfs
from tests.support.tables import mixed
from warehouse_fs.sklearn import GainSelector, WoeEncoder

FRAME = mixed(0, 3000).assign(
    day=lambda frame: pd.Timestamp("2026-01-01") + pd.to_timedelta(frame["whole"], "D")
)
X, Y = FRAME.drop(columns="y"), FRAME["y"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([WoeEncoder()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("role", [None, "weight", "count"])
def test_it_gives_the_file_and_the_values_of_the_commands(tmp_path, role):
    weights = {"weight": 0.5 + X.index % 3, "count": X.index % 3}.get(role)
    encoder = WoeEncoder(special={"zeros": 0}).fit(X, Y, sample_weight=weights)
    encoder.save(tmp_path / "encoder.json")
    frame, options = (FRAME.assign(w=weights), {role: "w"}) if role else (FRAME, {})
    wfs.bins(
        frame, target="y", binning="optimal", special={"zeros": 0}, save_bins=tmp_path / "b.json", **options
    )
    expected = wfs.apply(tmp_path / "b.json", X, woe=True)[X.columns]
    np.testing.assert_allclose(encoder.transform(X), expected, atol=1e-12)
    np.testing.assert_allclose(
        wfs.apply(tmp_path / "encoder.json", X, woe=True)[X.columns], expected, atol=1e-12
    )


def test_one_row_of_nothing_or_of_new_values():
    encoder = WoeEncoder().set_output(transform="pandas").fit(X, Y)
    nothing = encoder.transform(pd.DataFrame(dict.fromkeys(X, [np.nan]), index=[7]))
    missing = encoder.bins_[encoder.bins_["bin"].isna()].set_index("feature")["woe"]
    assert nothing.loc[7].to_dict() == pytest.approx(missing.to_dict())
    assert encoder.transform(X[:1].assign(colour="new"))["colour"][0] == 0


def test_an_identifier_becomes_nothing_in_a_pipeline():
    keyed = X.assign(row_number=np.argsort(np.argsort(Y.to_numpy(), kind="stable")))
    with pytest.warns(UserWarning, match="'row_number' look like identifiers"):
        assert not WoeEncoder().fit_transform(keyed, Y)[:, -1].any()
    scores = cross_val_score(make_pipeline(WoeEncoder(), LogisticRegression()), X, Y, scoring="roc_auc", cv=3)
    assert scores.mean() > 0.7


def test_gain_selector_takes_weights():
    frame = pd.DataFrame({"a": np.arange(2000) % 2, "b": np.arange(2000) // 2 % 2})
    is_early = frame.index < 1000
    y = np.where(is_early, frame["a"], frame["b"])
    for weights, expected in [(np.where(is_early, 2.5, 0.5), "a"), (np.where(is_early, 0.5, 2.5), "b")]:
        assert list(GainSelector(k=1).fit(frame, y, sample_weight=weights).get_feature_names_out()) == [
            expected
        ]

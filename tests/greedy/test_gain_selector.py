import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from tests.greedy.oracle import held_out
from warehouse_fs import InputError
from warehouse_fs.sklearn import GainSelector

pytestmark = pytest.mark.filterwarnings("ignore:.*may leak the target")


@estimator_checks.parametrize_with_checks([GainSelector(k=2)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X .* feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
def test_feature_name_checks(check):
    check("GainSelector", GainSelector(k=2))


def test_a_frame_keeps_its_names_and_text_and_a_leak_is_named(fixtures):
    X = pd.read_csv(fixtures / "customers.csv")
    y = X.pop("churn")
    with pytest.warns(UserWarning, match="'refund_issued' may leak"):
        kept = GainSelector(k=2).set_output(transform="pandas").fit_transform(X, y)
    pd.testing.assert_frame_equal(kept, X[["contract", "refund_issued"]])
    assert set(X) - set(GainSelector(k=50).fit(X, y).get_feature_names_out()) == {"customer_id", "country"}


@pytest.mark.parametrize("classes", [2, 40])
def test_scores_match_the_oracle_with_encoded_labels(classes):
    random = np.random.default_rng(0)
    y = random.integers(0, classes, 2000)
    X = np.column_stack([random.integers(0, 5, 2000), y % 2 + random.integers(0, 2, 2000)])
    selector = GainSelector(k=1).fit(X, y)
    assert list(selector.scores_) == pytest.approx([held_out(x, y, [1] * 2000) for x in X.T], abs=1e-9)
    assert list(selector.get_feature_names_out()) == ["x1"]


@pytest.mark.parametrize(
    ("y", "message"),
    [(None, "requires y"), (np.eye(10, 2), "each of the 20 rows"), (np.eye(20, 2), "1d array")],
)
def test_a_target_of_the_wrong_shape_is_refused(y, message):
    with pytest.raises(InputError, match=message):
        GainSelector().fit(np.eye(20, 3), y)


def test_a_numeric_target():
    X = np.random.default_rng(0).normal(size=(500, 5))
    assert list(GainSelector(k=2).fit(X, X[:, 1] ** 2 + X[:, 3]).get_support(indices=True)) == [1, 3]


def test_grid_search_finds_that_three_columns_matter():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(900, 8)), columns=list("abcdefgh"))
    y = X["b"] + X["e"] + X["g"] + random.normal(scale=0.3, size=900) > 0
    grid = {"gainselector__k": np.array([1, 3]), "gainselector__bins": np.array([5])}
    search = GridSearchCV(make_pipeline(GainSelector(), LogisticRegression()), grid, cv=3).fit(X, y)
    assert list(search.best_estimator_[:-1].get_feature_names_out()) == ["b", "e", "g"]

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from lightgbm import LGBMRegressor
from sklearn.linear_model import PoissonRegressor, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from threadpoolctl import threadpool_info, threadpool_limits

from tests.support.spending import SPEND_TARGETS, related, spend
from warehouse_fs import InputError
from warehouse_fs.sklearn import MultiTargetRegressor, TargetSpecificFeatures

SMALL = {"trees": 3, "keep": 100, "leaves": 6}


@pytest.fixture(scope="module")
def customers():
    table = spend(500).dropna(subset=SPEND_TARGETS)
    return table.drop(columns=["customer_id", *SPEND_TARGETS]), table[SPEND_TARGETS]


@estimator_checks.parametrize_with_checks(
    [TargetSpecificFeatures(trees=2), MultiTargetRegressor(Ridge(), **SMALL)]
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_feature_name_checks(check):
    check("TargetSpecificFeatures", TargetSpecificFeatures(**SMALL))


def test_output_is_named_and_has_no_nulls():
    X = pd.DataFrame({"age": [20, 40, None] * 5, "plan": ["b", "a", "a"] * 4 + [None, "rare", "a"]})
    y = pd.DataFrame({"food": range(15), "home": np.arange(15) % 4})
    model = TargetSpecificFeatures(trees=1).set_output(transform="pandas")
    output = model.fit_transform(X, y)
    inputs = ["age", "age is NULL", "plan=a", "plan=b", "plan is NULL"]
    assert list(output) == [*inputs, "food_tree_1", "home_tree_1"]
    assert output.loc[2, inputs].tolist() == [30, 1, 1, 0, 0]
    new = model.transform(pd.DataFrame({"age": [np.inf], "plan": ["unseen"]}))
    assert new.loc[0, inputs].tolist() == [40, 0, 0, 0, 0]


def test_categories_are_levels_and_a_row_may_be_all_nulls(customers):
    X = customers[0][["owner", "joined", "children"]].astype({"children": "category"})
    model = TargetSpecificFeatures(**SMALL).set_output(transform="pandas").fit(X, customers[1])
    [row] = model.transform(pd.DataFrame([dict.fromkeys(X)])).to_dict("records")
    assert row["children=2"] == row["owner=true"] == 0
    assert np.isfinite(list(row.values())).all()


def test_polars_gives_what_pandas_gives(customers):
    model = TargetSpecificFeatures(**SMALL)
    np.testing.assert_array_equal(
        model.fit_transform(*map(pl.from_pandas, customers)), model.fit_transform(*customers)
    )


def test_features_in_a_pipeline_under_grid_search(customers):
    pipeline = make_pipeline(TargetSpecificFeatures(leaves=12), StandardScaler(), Ridge(10))
    search = GridSearchCV(pipeline, {"targetspecificfeatures__keep": [1, 100]}, cv=2).fit(*customers)
    assert search.best_params_ == {"targetspecificfeatures__keep": 100}
    assert search.best_score_ > 0.7


def test_regressor_in_a_pipeline_under_grid_search(customers):
    pipeline = make_pipeline(MultiTargetRegressor(KNeighborsRegressor(), **SMALL))
    grid = {"multitargetregressor__base_model__n_neighbors": [100, 5]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(*customers)
    assert search.best_params_ == {"multitargetregressor__base_model__n_neighbors": 5}
    assert list(search.feature_names_in_) == list(customers[0])


@pytest.mark.parametrize("base_model", [PoissonRegressor(), [Ridge(), KNeighborsRegressor()], None])
def test_any_regressor_can_be_the_base_model(customers, base_model):
    X, y = customers
    model = MultiTargetRegressor(base_model, keep=100, leaves=12).fit(X[:300], y[:300])
    assert pickle.loads(pickle.dumps(model)).score(X[300:], y[300:]) > 0.6


def test_defaults_repeat_and_ignore_the_targets_unit():
    X, y = related(150, 5, 1)
    predicted, again, tiny = (
        MultiTargetRegressor().fit(X[:100], unit * y["y0"][:100]).predict(X[100:]) for unit in (1, 1, 2**-40)
    )
    np.testing.assert_array_equal(predicted, again)
    np.testing.assert_allclose(tiny * 2**40, predicted, atol=1e-6)


def test_a_rare_target_borrows_from_the_others():
    X, y = related(1_200, 6, 1)
    y = y.assign(rare=-3 * y["y0"])
    holed = y[:600].assign(rare=y["rare"][:60])
    base_model = LGBMRegressor(min_child_samples=5, n_jobs=1, verbose=-1)
    together = MultiTargetRegressor(base_model, **SMALL).fit(X[:600], holed).predict(X[600:])[:, 1]
    alone = MultiTargetRegressor(base_model, **SMALL).fit(X[:600], holed["rare"]).predict(X[600:])
    assert r2_score(y["rare"][600:], together) > r2_score(y["rare"][600:], alone) + 0.05


def test_settings_may_be_none_or_numpy_numbers():
    X, y = related(40, 5, 1)
    plain = TargetSpecificFeatures(leaves=4, keep=100, random_state=3)
    from_grid = TargetSpecificFeatures(trees=None, leaves=np.int64(4), keep=100, random_state=np.int64(3))
    np.testing.assert_array_equal(from_grid.fit_transform(X, y), plain.fit_transform(X, y))


def test_a_bad_base_model_or_a_nested_column_is_named():
    X, y = related(40, 5, 1)
    with pytest.raises(InputError, match="base_model takes .* not 'ridge'"):
        MultiTargetRegressor("ridge").fit(X, y)
    with pytest.raises(InputError, match="Drop 'tags' from X"):
        MultiTargetRegressor().fit(X.assign(tags=[[1]] * 40), y)


def test_a_fit_leaves_the_callers_blas_threads_as_they_were():
    with threadpool_limits(1, "blas"):
        TargetSpecificFeatures(trees=2).fit(*related(40, 5, 2))
        assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}


def test_wild_values_give_finite_predictions():
    X, y = related(60, 5, 1)
    X.loc[:2, "x0"] = [np.inf, -np.inf, 1e300]
    X["empty"] = np.nan
    assert np.isfinite(MultiTargetRegressor().fit(X, y).predict(X.assign(x1=1e308, empty=1))).all()


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (pd.DataFrame({"plan": ["a", "b"] * 10}), "'plan' does not hold numbers"),
        (pd.DataFrame({"day": pd.date_range("2024", periods=20)}), "'day' does not hold numbers"),
        (np.ones(20), "'y0' is constant"),
        (np.r_[np.arange(9), [np.nan] * 11], "Too few rows"),
        (np.arange(19), "one row for each of the 20 rows"),
        (np.zeros((20, 2, 2)), "one row for each of the 20 rows"),
        (pd.DataFrame(np.eye(20, 2), columns=["a", "a"]), "several columns named 'a'"),
        (np.tile(np.arange(20), (101, 1)).T, "limit of 100"),
    ],
)
@pytest.mark.parametrize("estimator", [TargetSpecificFeatures, MultiTargetRegressor])
def test_bad_targets(estimator, y, message):
    with pytest.raises(InputError, match=message):
        estimator().fit(related(20, 5, 1)[0], y)

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

from warehouse_fs.sklearn import L1GbdtSelector

FIXED = {"bins": 3, "penalty": 4, "a1": 0.3, "a2": 0.3, "a3": 0.3}


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([L1GbdtSelector()])
@pytest.mark.slow
def test_estimator_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("L1GbdtSelector", L1GbdtSelector(**FIXED))


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array, sparse.csc_matrix, pd.DataFrame])
def test_every_container_gives_the_functions_result(container, select, counts, clicks):
    selector = L1GbdtSelector(**FIXED).fit(container(counts), clicks["clicked"].map({0: "no", 1: "yes"}))
    pd.testing.assert_frame_equal(selector.groups_.drop(columns="group"), select().drop(columns="group"))
    assert selector.get_support(indices=True).tolist() == [0, 1, 2]


def test_a_sparse_matrix_may_be_signed_and_stays_sparse(counts, clicks):
    X = sparse.csr_array(-counts.assign(empty=0))
    kept = L1GbdtSelector(**FIXED).fit_transform(X, clicks["clicked"])
    assert sparse.issparse(kept)
    np.testing.assert_array_equal(kept.toarray(), -counts[list("abc")])


def test_a_pair_is_kept_whole_under_its_names(counts, clicks):
    X = (counts > 0).join(counts.add_suffix("_freq"))
    selector = L1GbdtSelector().set_output(transform="pandas").fit(X, clicks["clicked"])
    assert list(selector.transform(X)) == ["a", "b", "c", "a_freq", "b_freq", "c_freq"]


def test_in_a_grid_search(counts, clicks):
    pipeline = make_pipeline(L1GbdtSelector(a2=2, a3=2), LogisticRegression())
    search = GridSearchCV(
        pipeline, {"l1gbdtselector__a1": [1, 0.3]}, cv=2, scoring="roc_auc", error_score="raise"
    )
    search.fit(counts, clicks["clicked"])
    assert search.best_params_ == {"l1gbdtselector__a1": 0.3}
    assert search.best_estimator_[0].get_feature_names_out().tolist() == ["a", "b", "c"]


def test_too_many_columns_are_refused():
    with pytest.raises(ValueError, match="limit of 100,000"):
        L1GbdtSelector().fit(sparse.eye_array(50, 100_001), np.arange(50) % 2)

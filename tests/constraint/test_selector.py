"""`ConstraintSelector`."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from warehouse_fs import InputError
from warehouse_fs.sklearn import ConstraintSelector


@parametrize_with_checks([ConstraintSelector(k=2)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_names_and_text_columns_survive(loans):
    X, y = loans.drop(columns="outcome"), loans["outcome"]
    kept = ConstraintSelector(4).set_output(transform="pandas").fit_transform(X, y)
    assert kept.equals(X[["monthly_debt", "card_use", "late_payments", "housing"]])


def test_minus_one_and_nan_both_mean_unlabelled(numbers):
    X, y = numbers.drop(columns="y"), numbers["y"]
    with_nan, with_mark = (ConstraintSelector(3).fit(X, labels) for labels in (y, y.fillna(-1).astype(int)))
    assert with_nan.result_.equals(with_mark.result_)


def test_classes_of_minus_one_and_one_are_refused(numbers):
    with pytest.raises(InputError, match="recode it as 0"):
        ConstraintSelector().fit(numbers.drop(columns="y"), np.resize([-1, 1], 240))


def test_a_grid_search_over_a_semi_supervised_pipeline(numbers):
    def accuracy_on_labelled(model, X, y):
        return np.mean(model.predict(X[y != -1]) == y[y != -1])

    pipeline = make_pipeline(ConstraintSelector(), SelfTrainingClassifier(LogisticRegression()))
    search = GridSearchCV(pipeline, {"constraintselector__k": [1, 3]}, scoring=accuracy_on_labelled, cv=2)
    search.fit(numbers.drop(columns="y"), numbers["y"].fillna(-1).astype(int))
    assert search.best_score_ > 0.55  # Guessing gives a third.
    assert "a" in search.best_estimator_[0].get_feature_names_out()

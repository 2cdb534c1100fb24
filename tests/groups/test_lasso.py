"""The L1 regression, beside scikit-learn's run to convergence."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from warehouse_fs.groups.lasso import lasso


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(("intercept", "penalty"), [(0, 0.01), (0, 8), (-4, 2), (0, 1e6)])
def test_it_equals_scikit_learn_in_any_unit_of_weight(intercept, penalty, unit):
    rng = np.random.default_rng(3)
    flags = rng.random((3000, 12)) < [0, 1, 0.01, *np.linspace(0.05, 0.9, 9)]
    events = rng.random(3000) < expit(intercept + flags @ np.tile([0, 0, 1, -1], 3))
    weights = rng.uniform(0.2, 3, 3000)
    model = LogisticRegression(alpha=penalty, l1_ratio=1, tol=1e-10)
    expected = model.fit(flags, events, sample_weight=weights).coef_[0]
    found = lasso(sparse.csr_array(flags), events, weights * unit, penalty * unit)
    np.testing.assert_allclose(found, expected, atol=0.002)
    np.testing.assert_array_equal(found == 0, expected == 0)

"""Logistic regression with an L1 penalty, on sparse columns of 0 and 1.

scikit-learn's solvers for it take ten times as long on such columns, but for liblinear, which is deprecated.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, minimize
from scipy.special import expit, logit

# gtol is in standard errors of a coefficient. maxcor is how many steps the solver remembers.
_STOPPING = {"gtol": 1e-3, "ftol": 0, "maxiter": 1_000, "maxcor": 5}


def lasso(flags: sparse.csr_array, events: np.ndarray, weights: np.ndarray, penalty: float) -> np.ndarray:
    """The coefficients with the least weighted log-loss plus `penalty` times the sum of their sizes.

    Each is sought as a rise less a fall, neither below 0, which makes the penalty smooth. The solver sees
    centred columns, and steps in standard errors. The intercept is free.
    """
    columns, penalty, weights = flags.astype(float), penalty / weights.mean(), weights / weights.mean()
    rate, shares = np.average(events, weights=weights), weights @ columns / len(weights)
    information = len(weights) * rate * (1 - rate)
    errors, intercept_error = (1 + information * shares * (1 - shares)) ** -0.5, information**-0.5
    costs = np.concatenate([[0], penalty * errors, penalty * errors])

    def coefficients(steps: np.ndarray) -> np.ndarray:
        rises, falls = steps[1:].reshape(2, -1)
        return (rises - falls) * errors

    def loss_and_slopes(steps: np.ndarray) -> tuple[float, np.ndarray]:
        effects = coefficients(steps)
        log_odds = logit(rate) + steps[0] * intercept_error + columns @ effects - shares @ effects
        loss = weights @ (np.logaddexp(0, log_odds) - events * log_odds)
        misses = weights * (expit(log_odds) - events)
        slopes = (misses @ columns - misses.sum() * shares) * errors
        return loss + costs @ steps, costs + np.concatenate(
            [[misses.sum() * intercept_error], slopes, -slopes]
        )

    start = np.zeros(len(costs))
    bounds = Bounds(np.concatenate([[-np.inf], start[1:]]))
    found = minimize(loss_and_slopes, start, method="L-BFGS-B", jac=True, bounds=bounds, options=_STOPPING)
    return coefficients(found.x)

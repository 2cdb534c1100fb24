"""The mathematics, on arrays, against pair-by-pair definitions."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import zscore

from tests.constraint.literal import link_matrices, literal_trace
from warehouse_fs.constraint.links import Moments, pooled_links
from warehouse_fs.constraint.margin import nearest
from warehouse_fs.constraint.method import Evidence, rank
from warehouse_fs.constraint.scores import LEAST_SPREAD, ConditionalScore


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 10**6),
    sizes=st.lists(st.integers(1, 12), min_size=2, max_size=5).filter(lambda sizes: max(sizes) > 1),
    unlabelled=st.integers(0, 30),
    lambda_=st.floats(0.1, 1),
    gamma=st.floats(0.01, 2),
)
def test_trace_equals_the_laplacian_definition(seed, sizes, unlabelled, lambda_, gamma):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(-1, len(sizes)), [unlabelled, *sizes]))
    values = zscore(rng.normal(size=(len(labels), 6)) + np.outer(labels, rng.random(6)))
    evidence = Evidence(values, labels, np.arange(6), Moments.of_rows(values, labels), None)

    expected = literal_trace(values, link_matrices(labels), 6, lambda_, gamma)
    np.testing.assert_allclose(rank(evidence, 6, "trace", lambda_, gamma), expected, rtol=0, atol=1e-9)


def test_nearest_is_exact_across_blocks_and_ties_go_to_the_first_row():
    values = np.random.default_rng(0).integers(0, 6, size=(1500, 4))
    distances = cdist(values, values, "sqeuclidean") + np.diag(np.full(1500, np.inf))
    rows = np.arange(1500)
    assert (nearest(values * 0.1 + 0.3, rows, rows) == distances.argmin(axis=1)).all()


def test_pooled_links_are_the_pairs_own_when_classes_are_equal_in_size():
    labels = np.repeat([0, 1, 2], 7)
    values = np.random.default_rng(1).normal(size=(21, 3)) + labels[:, None]
    centres = np.array([values[labels == label].mean(axis=0) for label in labels])
    pairs = list(combinations(range(21), 2))
    must = np.array([values[i] - values[j] for i, j in pairs if labels[i] == labels[j]])
    apart = np.array([centres[i] - centres[j] for i, j in pairs if labels[i] != labels[j]])

    moments = Moments.of_rows(values, labels)
    found_must, found_cannot = pooled_links(moments, moments, 0.5).means()
    np.testing.assert_allclose(found_must, must.T @ must / len(must))
    np.testing.assert_allclose(found_cannot - found_must, apart.T @ apart / len(apart))


def test_a_conditional_score_is_what_the_feature_adds_to_the_ratio_of_determinants():
    rng = np.random.default_rng(2)
    must, cannot = (np.cov(rng.normal(size=(6, 12))) for _ in range(2))
    owners = np.array([0, 1, 1, 2, 3, 3])
    scorer = ConditionalScore(must, cannot, owners, shrinkage=0.3, chance=0)
    scorer.pick(1)
    scorer.pick(2)

    def ratio(features):
        block = np.ix_(*[np.isin(owners, features)] * 2)
        floor = 0.3 * np.diag(must.diagonal() + LEAST_SPREAD)
        return np.linalg.det((0.7 * must + floor)[block]) / np.linalg.det((0.7 * cannot + floor)[block])

    expected = [ratio([1, 2, feature]) / ratio([1, 2]) for feature in (0, 3)]
    assert scorer.rate()[[0, 3]] == pytest.approx(expected, abs=1e-12)

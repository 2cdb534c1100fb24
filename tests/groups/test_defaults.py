"""What the defaults keep. benchmarks/groups_accuracy.py tries more seeds and sizes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split

import warehouse_fs as wfs
from tests.groups.accuracy import aucs, compare, public_sets
from tests.support.visit_logs import generate
from warehouse_fs.sklearn import L1GbdtSelector


@pytest.mark.parametrize(
    "scene",
    [{"users": 60_000}, {"users": 100_000, "tower": True}, {"users": 400_000, "click_rate": 0.005}],
    ids=["plain", "tower", "rare clicks"],
)
@pytest.mark.slow
def test_real_sites_are_kept_and_noise_is_not(scene):
    log = generate(**scene, seed=1)
    split = train_test_split(log.counts, log.clicked, test_size=20_000, shuffle=False)
    kept = L1GbdtSelector().fit(split[0], split[2]).support_
    assert kept[log.real].sum() >= 23
    assert np.delete(kept, log.real).mean() <= 0.05
    if scene == {"users": 60_000}:
        assert min(aucs(split, kept) - aucs(split, np.ones_like(kept))) > -0.002


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_keep_nothing(seed):
    log = generate(5_000, seed=seed)
    users = log.users().assign(clicked=np.random.default_rng(seed).permutation(log.clicked))
    found = wfs.select_l1_gbdt(
        users, target="clicked", events=log.visits(), id="user_id", group="site", frequency="visits"
    )
    assert not found["selected"].any()
    assert "No group shows more signal than chance would give." in found.attrs["notes"]
    assert found.attrs["summary"]["auc_kept"] == 0.5


def test_noise_that_breaks_ties_by_luck_does_not_loosen_the_thresholds():
    random = np.random.default_rng(2)
    counts = random.poisson(0.05, (20_000, 100))
    kept = L1GbdtSelector().fit(counts, random.random(20_000) < 0.1 + 0.5 * (counts[:, 1] > 0)).support_
    assert kept[1]
    assert kept.sum() <= 5


def test_one_small_group_with_a_strong_effect_is_signal():
    random = np.random.default_rng(0)
    table = (
        pd.DataFrame(random.random((5000, 30)) < 0.1).add_prefix("site").assign(niche=np.arange(5000) < 25)
    )
    table["clicked"] = random.random(5000) < np.where(table["niche"], 0.8, 0.1)
    found = wfs.select_l1_gbdt(table, target="clicked")
    assert found.loc[0, ["group", "selected"]].tolist() == ["niche", True]


def test_the_reported_auc_is_near_that_of_the_true_model(select, counts, clicks):
    truth = 1.5 * (counts["a"] > 0) + 2 * (counts["b"] > 4) + 2 * counts["c"].between(3, 4)
    summary = select().attrs["summary"]
    best = roc_auc_score(clicks["clicked"], truth)
    assert [summary["auc_all"], summary["auc_kept"]] == pytest.approx([best, best], abs=0.03)


def test_public_data_loses_little(public_data):
    for name, counts, labels in list(public_sets(public_data))[:3]:
        everything, both, *_ = compare(counts, labels, seed=0)
        assert both["trees"] > everything["trees"] - 0.005, name
        assert both["linear"] > everything["linear"] - 0.005, name
        assert both["groups"] <= everything["groups"] * (0.1 if name == "BASEHOCK" else 0.9), name

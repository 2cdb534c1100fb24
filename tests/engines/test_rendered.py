"""One suite for the rendered statement, on each real engine.

A statement costs seconds there, so each test packs in many cases.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.awkward import HOSTILE, engine_traps, traps
from tests.support.raw_tables import FEED_VERDICTS, LOAN_VERDICTS, by_verdict, feed, loans
from tests.support.tables import melted, mixed


def test_scores_survive_every_trap(rendered):
    scores = rendered(traps(), target="y")
    oracle.assert_same(scores, wfs.score(traps(), target="y"))
    found = scores.set_index("feature")
    assert list(found.loc[["digits", "not_digits", "postcode", "day"], "kind"]) == [
        "numeric",
        "categorical",
        "categorical",
        "temporal",
    ]
    assert list(found.loc[["vast", "token", "leak", "same"], "verdict"]) == [
        "identifier",
        "identifier",
        "suspicious",
        "constant",
    ]


def test_bins_survive_every_trap(rendered):
    bins = rendered(traps(), target="y", result="bins", exclude="token")
    oracle.assert_same(bins.drop(columns="class_rows"), wfs.bins(traps(), target="y", exclude="token"))


def test_what_engines_read_their_own_way(rendered, warehouse):
    table = engine_traps()
    if warehouse.dialect == "hive":  # Its SHOW CREATE TABLE does not escape such a name.
        table = table.rename_columns(
            [name if name.isidentifier() else "hostile" for name in table.column_names]
        )
    oracle.assert_same(rendered(table, target="y"), wfs.score(table, target="y"))
    options = {"target": "y", "categorical": "x1,weight,long_ago", "where": "x2 <> 3"}
    if warehouse.dialect == "hive":  # Its results come as lines of text, which such levels would break.
        options["exclude"] = "ends_in_a_line,tabbed"
    bins = rendered(table, result="bins", **options)
    oracle.assert_same(bins.drop(columns="class_rows"), wfs.bins(table, **options))


def test_weights_counts_filters_and_three_classes(rendered):
    frame = mixed(1, classes=3).assign(w=lambda frame: 0.5 + frame.index % 4, n=lambda frame: frame.index % 3)
    options = {"target": "y", "weight": "w", "count": "n", "where": "colour <> 'r' OR colour IS NULL"}
    scores = rendered(frame, **options)
    rows = frame[frame["colour"] != "r"].pipe(lambda kept: kept.loc[kept.index.repeat(kept["n"])])
    oracle.assert_scores(scores, wfs.bins(frame, **options), rows, "y", "w")


def test_a_negative_weight_stops_the_statement(rendered):
    with pytest.raises(Exception, match="Weights must be|MapRedTask"):
        rendered(
            mixed(1).assign(w=lambda frame: frame.index - 1.0), target="y", weight="w", features="colour"
        )


@pytest.mark.parametrize("long", [False, True])
def test_a_numeric_target_is_binned(rendered, long):
    frame = mixed(2).assign(
        y=lambda frame: frame["normal"] + np.random.default_rng(0).normal(size=len(frame))
    )
    oracle.assert_same(
        rendered(melted(frame, "y") if long else frame, target="y", long=long), wfs.score(frame, target="y")
    )


def test_a_long_table_needs_only_its_name(warehouse):
    frame = mixed(3).rename(columns=dict(zip(mixed(3).columns[:6], HOSTILE, strict=False)))
    statement = wfs.sql(
        table=warehouse.load(melted(frame, "y")),
        target="y",
        long=True,
        dialect=warehouse.dialect,
        exclude=[HOSTILE[4]],
    )
    oracle.assert_same(warehouse.run(statement), wfs.score(frame, target="y", exclude=[HOSTILE[4]]))


def test_segments_and_their_subtotals(rendered):
    frame = mixed(4).assign(half=lambda frame: np.where(frame.index % 2, "odd", "even"))
    options = {"target": "y", "by": "colour,half", "features": "normal,town"}
    oracle.assert_same(rendered(frame, **options), wfs.score(frame, **options))


@pytest.mark.parametrize(("period", "target"), [("month", "y"), ("week", None)])
def test_drift(rendered, period, target):
    frame = mixed(5).assign(
        day=lambda frame: (pd.Timestamp("2024-01-01") + pd.to_timedelta(frame.index // 9, "D")).date
    )
    frame["y"] = frame["y"].mask(frame.index > 500)
    options = {"by": "day", "period": period, "target": target}
    oracle.assert_same(rendered(frame, result="drift", **options), wfs.drift(frame, **options))


def test_leaks_keys_tails_and_codes(rendered):
    scores = rendered(loans(), target="y")
    assert by_verdict(scores) == LOAN_VERDICTS
    oracle.assert_same(scores, wfs.score(loans(), target="y"))


def test_new_values_and_reversed_effects(rendered):
    drift = rendered(feed(), result="drift", by="week", target="y")
    assert drift[drift["week"] == "week 11"].set_index("feature")["verdict"].to_dict() == FEED_VERDICTS
    oracle.assert_same(drift, wfs.drift(feed(), by="week", target="y"))


def test_saved_bins_count_and_apply(rendered, warehouse, tmp_path):
    table, path = traps().drop_columns(["nested", "listed"]), tmp_path / "bins.json"
    wfs.bins(table.slice(0, 12), target="y", save_bins=path, exclude="token,vast,row_number")
    oracle.assert_same(
        rendered(table, target="y", use_bins=path), wfs.score(table, target="y", use_bins=path)
    )
    for woe in (False, True):
        options = {"woe": woe, "keep": "row_number"}
        applied = warehouse.run(
            wfs.apply(path, schema=tmp_path / "table.ddl", dialect=warehouse.dialect, **options)
        )
        oracle.assert_same(applied.sort_values("row_number"), wfs.apply(path, table, **options))


def test_a_large_sorted_table_is_cut_within_one_percent(rendered):
    rows = 300_000
    frame = pd.DataFrame(
        {
            "x": np.sort(np.random.default_rng(0).lognormal(size=rows)),
            "rare": np.arange(rows) == 77,
            "y": np.arange(rows) % 2,
        }
    )
    bins = rendered(frame.astype({"rare": int}), target="y", result="bins").set_index("feature")
    assert list(bins.loc["x", "rows"]) == list(
        pd.Series(oracle.placed(frame["x"], bins.loc["x"])).value_counts().sort_index()
    )
    np.testing.assert_allclose(bins.loc["x", "rows"].cumsum() / rows, np.arange(1, 11) / 10, atol=0.01)
    assert list(bins.loc["rare", "rows"]) == [rows - 1, 1]


@pytest.mark.slow
def test_very_many_columns(rendered, warehouse):
    random = np.random.default_rng(0)
    columns = [
        random.normal(size=200),
        *[random.integers(0, 5, 200, "int16")] * 2,
        random.choice(list("abc"), 200),
    ]
    frame = pd.DataFrame(
        {f"c{index}": random.permutation(columns[index % 4]) for index in range(warehouse.widest)}
        | {"y": np.arange(200) % 2}
    )
    oracle.assert_same(rendered(frame, target="y"), wfs.score(frame, target="y"))


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("WA_Fn-UseC_-Telco-Customer-Churn.csv", "churn"),
        ("titanic.csv", "survived"),
        ("adult.parquet", "income"),
        ("iris.csv", "class"),
    ],
)
def test_public_tables(rendered, public_data, file, target):
    frame = (pd.read_csv if file.endswith("csv") else pd.read_parquet)(public_data / file).rename(
        columns=str.lower
    )
    oracle.assert_same(rendered(frame, target=target), wfs.score(frame, target=target))


def test_the_cube_plan_is_reproduced_and_its_faults_are_not(rendered, on_duckdb):
    frame = (
        mixed(6)[["whole", "colour", "town", "y"]]
        .dropna()
        .assign(minus=lambda f: np.where(f["y"] + f.index % 3 > 1, "-100", "7"), same="k")
    )
    long = melted(frame, "y").rename(columns={"y": "is_lost"})
    plan = (
        (Path(__file__).parents[1] / "support" / "cube_plan.sql")
        .read_text()
        .replace("samples", on_duckdb.load(long))
    )
    theirs = on_duckdb.run(plan).set_index("feature_name")
    ours = rendered(long, target="is_lost", long=True, categorical="*").set_index("feature")
    sound, measures = ["whole", "colour", "town"], ["gain", "split_info", "gain_ratio"]
    np.testing.assert_allclose(ours.loc[sound, measures], theirs.loc[sound, measures], atol=1e-9)
    assert ours.loc["minus", "gain"] == pytest.approx(oracle.measures(frame["minus"], frame["y"])["gain"])
    assert theirs.loc["minus", "gain"] != pytest.approx(ours.loc["minus", "gain"])
    assert ours.loc["same", "gain_ratio"] == 0 and not np.isfinite(theirs.loc["same", "gain_ratio"])


def test_the_check_passes(warehouse):
    cases = warehouse.run(wfs.sql(result="check", dialect=warehouse.dialect))
    assert len(cases) == 19 and list(cases.loc[~cases["passed"].astype(bool), "name"]) == []

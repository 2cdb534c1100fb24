import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import melted, mixed


def scored(source, target="y", **options):
    return wfs.score(source, target=target, **options).set_index("feature")


def test_the_fifteen_players(fixtures):
    scores = scored(fixtures / "players.csv", "churned")
    assert list(scores.index) == ["activity", "player", "gender"]
    assert list(scores["target_entropy"]) == approx([0.9182958] * 3, abs=1e-7)
    assert list(scores["gain"]) == approx([0.6776531, 0.9182958, 0.0064748], abs=1e-7)
    assert list(scores["held_out_gain"]) == [approx(0.4353867, abs=1e-7), 0, 0]


@pytest.mark.parametrize(("shares", "bits"), [((20, 30, 50), 1.4854753), ((5, 5, 90), 0.5689956)])
def test_entropy_of_three_classes(shares, bits):
    row = scored(pd.DataFrame({"x": "same", "y": list("abc"), "n": shares}), count="n").loc["x"]
    assert row["target_entropy"] == approx(bits, abs=1e-7)
    assert np.isnan(row["iv"])


def test_woe_and_iv_of_two_bins():
    frame = pd.DataFrame({"x": list("aabb"), "y": [0, 1, 0, 1], "n": [40, 10, 20, 30]})
    bins = wfs.bins(frame, target="y", count="n")
    assert list(bins["woe"]) == approx([-0.980829, 0.810930], abs=1e-6)
    assert bins[["rows", "events", "event_rate"]].to_numpy().tolist() == [[50, 10, 0.2], [50, 30, 0.6]]
    assert scored(frame, count="n").loc["x", "iv"] == approx(0.746566, abs=1e-6)


@pytest.mark.parametrize("events", [2, 10, 4_000])
@pytest.mark.parametrize("rows", [1, 20, 5_000])
def test_a_level_with_one_class_never_has_the_wrong_sign(events, rows):
    frame = pd.DataFrame({"x": list("aab"), "y": [0, 1, 0], "n": [5_000, events, rows]})
    expected = -np.log(1 + 2 * rows * events / (5_000 + rows))
    assert wfs.bins(frame, target="y", count="n")["woe"][1] == approx(expected)
    assert wfs.bins(frame, target="y", count="n", event=0)["woe"][1] == approx(-expected)


def test_published_values_on_public_tables(public_data):
    contract = scored(public_data / "WA_Fn-UseC_-Telco-Customer-Churn.csv", "Churn").loc["Contract"]
    assert list(contract[["gain", "gain_ratio", "iv"]]) == approx([0.1420377, 0.0985735, 1.238560], abs=1e-6)
    credit = scored(public_data / "credit-g.csv", "class")["iv"]
    assert list(credit[["checking_status", "credit_history", "savings_status"]]) == approx(
        [0.6660115, 0.2932335, 0.1960096], abs=1e-7
    )


@pytest.mark.parametrize(
    ("seed", "rows", "classes"), [(0, 30, 2), (1, 800, 2), (2, 800, 5), (3, 70_000, 2), (4, 70_000, 3)]
)
@pytest.mark.parametrize("weight", [None, "w"])
def test_agrees_with_the_oracle(seed, rows, classes, weight):
    frame = mixed(seed, rows, classes)
    frame["y"] = frame["y"].mask(frame.index % 17 == 0)
    if weight:
        frame["w"] = np.random.default_rng(seed).lognormal(size=rows)
    options = {"target": "y", "weight": weight}
    oracle.assert_scores(wfs.score(frame, **options), wfs.bins(frame, **options), frame, "y", weight)


def test_counted_rows_score_as_the_rows_they_stand_for():
    frame = mixed(5)[["whole", "colour", "y"]]
    counted = frame.value_counts(dropna=False).reset_index(name="n")
    for function in (wfs.score, wfs.bins):
        oracle.assert_same(function(counted, target="y", count="n"), function(frame, target="y"))


def test_the_scale_of_weights_changes_only_chi_squared():
    frame = mixed(6).assign(w=lambda frame: 1.0 + frame.index % 3)
    small, large = (
        wfs.score(frame.assign(w=frame["w"] * scale), target="y", weight="w") for scale in (1e-4, 1e4)
    )
    oracle.assert_same(small.drop(columns="chi_squared"), large.drop(columns="chi_squared"))


def test_counts_and_their_products_do_not_overflow():
    frame = pd.DataFrame(
        {"x": list("aabb"), "y": [0, 1, 0, 1], "n": np.array([20, 5, 10, 15], "int32") * 100_000_000}
    )
    row = scored(frame, count="n").loc["x"]
    assert row["rows"] == 5_000_000_000
    assert (row["iv"], row["chi_squared"]) == (approx(0.746566, abs=1e-6), approx(5e9 / 6))


def test_a_long_table_scores_as_the_wide_one():
    frame = mixed(7)
    long = melted(frame, "y")
    for function in (wfs.score, wfs.bins):
        oracle.assert_same(function(long, target="y", long=True), function(frame, target="y"))
    renamed = long.set_axis(["y", "name", "value"], axis="columns")
    chosen = scored(
        renamed, name_column="name", value_column="value", features="*o*", exclude="town", categorical="whole"
    )
    assert chosen["kind"].to_dict() == {
        "normal": "numeric",
        "colour": "categorical",
        "whole": "categorical",
        "zeros": "numeric",
    }


@pytest.mark.parametrize(
    "labels", [("no", "yes"), (False, True), (0, 1), (-1, 1), (0.0, 1.0), ("FALSE", "TRUE")]
)
def test_the_event_is_the_positive_label_even_when_it_is_the_commoner(labels):
    bins = wfs.bins(pd.DataFrame({"x": "same", "y": [labels[0]] * 3 + [labels[1]] * 7}), target="y")
    assert bins["events"][0] == 7
    assert "the event is" in bins.attrs["notes"][0]


def test_otherwise_the_event_is_the_rarer_label_or_the_one_named():
    frame = pd.DataFrame({"x": "same", "y": [1] * 7 + [2] * 3})
    assert wfs.bins(frame, target="y").attrs["event"] == "2"
    assert wfs.bins(frame, target="y", event=1)["events"][0] == 7


def test_with_more_classes_bins_gives_each_count():
    frame = pd.DataFrame({"x": list("aaab"), "y": ['q"1', "r\\", "r\\", "s"]})
    bins = wfs.bins(frame, target="y")
    assert bins[['rows_q"1', "rows_r\\", "rows_s"]].to_numpy().tolist() == [[1, 2, 0], [0, 0, 1]]
    assert bins[["events", "event_rate", "woe"]].isna().all(axis=None)


def test_a_numeric_target_is_binned_and_says_so():
    frame = mixed(8, 1000).assign(
        y=lambda frame: frame["normal"].fillna(0) + np.random.default_rng(0).normal(size=1000)
    )
    scores = wfs.score(frame, target="y")
    assert "cut into" in scores.attrs["notes"][0]
    oracle.assert_scores(
        scores, wfs.bins(frame, target="y"), frame.assign(y=pd.qcut(frame["y"], 10, labels=False)), "y"
    )


def test_rows_without_a_target_are_left_out_and_counted():
    scores = wfs.score(pd.DataFrame({"x": list("aabbb"), "y": [0, 1, 1, None, np.nan]}), target="y")
    assert scores["rows"][0] == 3
    assert "2 rows with no target" in scores.attrs["notes"][1]


def test_column_order_and_batches_change_nothing():
    random = np.random.default_rng(9)
    frame = (
        pd.DataFrame(random.integers(0, 30, (300, 280))).add_prefix("c").assign(y=random.integers(0, 2, 300))
    )
    pd.testing.assert_frame_equal(
        wfs.score(frame, target="y"), wfs.score(frame.iloc[:, ::-1], target="y"), check_exact=True
    )


def test_awkward_names_are_only_names():
    names = [
        "order",
        "count",
        "feature",
        "class",
        "x1",
        'say "hi"',
        "it's",
        "{{ 7 * 7 }}",
        "a.b",
        "年龄",
        "a;b --c",
        "line\nbreak",
        "%s {0}",
    ]
    frame = mixed(10)
    wide = pd.DataFrame(dict.fromkeys(names, frame["normal"]) | {"select": frame["y"]})
    scores = scored(wide, "select")
    assert sorted(scores.index) == sorted(names)
    assert list(scores["gain"]) == approx([scored(frame).loc["normal", "gain"]] * len(names))


def test_every_sort_of_column_gets_its_kind():
    relation = duckdb.sql("""
        SELECT i % 2 AS y, {'a': i} AS nested, [i] AS listed, 'x'::blob AS bytes,
            DATE '2020-01-01' + (i % 50)::int AS day, INTERVAL (i % 9) DAY AS wait,
            TIMESTAMPTZ '2020-01-01' + INTERVAL (i % 40) HOUR AS moment,
            i % 3 = 0 AS flag, (i % 7 / 4)::decimal(6, 2) AS price, (i % 5)::hugeint AS vast,
            (i % 30)::text AS digits, lpad((i % 30)::text, 5, '0') AS postcode,
            NULL AS nothing, 'one' AS same, uuid() AS token, ['a', 'b'][i % 2 + 1]::enum('a', 'b') AS choice
        FROM range(300) AS numbers (i)""")
    scores = scored(relation)
    kinds = {kind: set(names) for kind, names in scores.groupby("kind").groups.items()}
    assert kinds["other"] == {"nested", "listed", "bytes"}
    assert kinds["temporal"] == {"day", "moment"}
    assert kinds["numeric"] - {"nothing"} == {"price", "digits", "wait", "vast"}
    assert list(scores["verdict"][-6:]) == ["identifier"] + ["constant"] * 2 + ["unsupported"] * 3
    assert scores.loc["nested", oracle.MEASURES].isna().all()
    assert list(scored(relation, categorical="price", numeric="postcode")["kind"][["price", "postcode"]]) == [
        "categorical",
        "numeric",
    ]

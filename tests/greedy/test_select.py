import json

import duckdb
import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.greedy import oracle
from tests.support.madelon import MADELON_INFORMATIVE
from warehouse_fs.job import ColumnBins, Survey
from warehouse_fs.render import macros

METHODS = ["mrmr", "jmi", "cmim"]
ROWS = 600


def select(method, *arguments, **options):
    return getattr(wfs, f"select_{method}")(*arguments, **options)


def deciles(values):
    """The bins of distinct values whose number is a multiple of ten."""
    return list((pd.Series(values).rank() - 1) // (len(values) // 10))


@pytest.fixture(scope="module")
def mixed():
    """A table with a column of each sort, each column's bins, and a number that they all help to predict."""
    random = np.random.default_rng(3)
    amount, day = random.normal(size=ROWS), random.permutation(ROWS)
    calls, plan, town = (random.integers(0, levels, ROWS) for levels in (4, 4, 80))
    flag = random.random(ROWS) < 0.4
    echo = amount + random.normal(scale=0.5, size=ROWS)
    table = pd.DataFrame(
        {
            "amount": amount,
            "cents": amount * 100,
            "echo as text": echo.astype(str),
            "calls": np.where(calls == 0, np.nan, calls),
            "it's {{ plan }}": np.array(["", "o'b", "(other)", None])[plan],
            "town": [f"t{number}" if number else None for number in town],
            "flag": flag,
            "day": pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(day, unit="D"),
        }
    )
    bins = [deciles(amount), deciles(amount), deciles(echo), calls, plan, town, flag, deciles(day)]
    signal = amount + 0.6 * calls + (plan == 1) + town % 2 + flag + day / 300 + random.normal(size=ROWS)
    return table, dict(zip(table, map(list, bins), strict=True)), signal


def assert_picks(result, expected):
    assert list(result["feature"]) == [name for name, _ in expected]
    assert list(result["score"]) == pytest.approx([score for _, score in expected], abs=1e-9)
    assert list(result["rank"]) == list(range(1, len(expected) + 1))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", ["two", "four", "binned"])
def test_picks_and_scores_match_the_oracle(mixed, method, classes):
    table, bins, signal = mixed
    y = {"two": signal > 3, "four": pd.qcut(signal, 4, labels=list("abcd")), "binned": signal}[classes]
    result = select(method, table.assign(y=y), target="y", k=8, allow="*")
    assert_picks(result, oracle.select(method, bins, deciles(y) if classes == "binned" else list(y), 8))
    assert result.attrs["left_out"] == {"cents": "duplicate: it repeats 'amount'"}


@pytest.mark.parametrize(("method", "is_binned"), [("mrmr", False), ("cmim", True)])
def test_weights_and_filters_on_each_engine(live, mixed, method, is_binned):
    table, bins, signal = mixed
    y = signal if is_binned else np.where(signal > 3, "yes", "no")
    weights = np.random.default_rng(0).uniform(0.5, 3, ROWS)
    table = table.assign(y=y, w=weights, wanted=True)
    others = [table.head(50).assign(wanted=False), table.tail(50).assign(y=np.nan if is_binned else None)]
    name = live.load(pd.concat([table, *others]))
    options = {"weight": "w", "where": "wanted = true", "exclude": "wanted", "allow": "*"}
    result = select(method, live.source, name, target="y", k=3, **options)
    assert_picks(result, oracle.select(method, bins, deciles(y) if is_binned else list(y), 3, list(weights)))
    assert result.attrs["left_out"] == {"cents": "duplicate: it repeats 'amount'"}


@pytest.mark.parametrize("method", METHODS)
def test_a_counted_table_gives_the_picks_of_its_rows(mixed, method):
    table, _, signal = mixed
    rows = table[["calls", "flag", "town"]].assign(y=signal > 3)
    counted = rows.value_counts(dropna=False).reset_index(name="n")
    expected = select(method, rows, target="y", allow="*")
    assert len(counted) < len(rows) and len(expected) == 3
    pd.testing.assert_frame_equal(select(method, counted, target="y", count="n", allow="*"), expected)


@pytest.mark.parametrize("method", ["mrmr", "jmi"])
def test_a_pick_with_thousands_of_levels_keeps_them_all_and_finds_its_twin(method):
    random = np.random.default_rng(0)
    code, other = random.integers(0, 1500, 12_000), random.integers(0, 3, 12_000)
    y = random.random(12_000) < 0.05 + 0.7 * (code % 2) + 0.1 * other
    table = pd.DataFrame({"a": [f"p{c}" for c in code], "b": [f"q{-c}" for c in code], "other": other})
    result = select(method, table.assign(y=y), target="y")
    assert_picks(result, oracle.select(method, table.to_dict("list"), list(y), 3))
    assert list(result["duplicates"]) == ["b", ""]


@pytest.mark.parametrize(("method", "rows", "columns"), [("jmi", 300, 140), ("mrmr", 6000, 6)])
def test_wide_and_long_tables_which_duckdb_counts_in_other_shapes(method, rows, columns):
    random = np.random.default_rng(0)
    shared = random.integers(0, 2, (rows, 1))
    table = pd.DataFrame(shared + random.integers(0, 3, (rows, columns))).add_prefix("c")
    y = table.iloc[:, [1, columns // 2, -1]].sum(axis="columns") + random.normal(size=rows) > 4
    expected = oracle.select(method, table.to_dict("list"), list(y), 4)
    assert_picks(select(method, table.assign(y=y), target="y", k=4), expected)


def test_the_pair_macros_run_on_hive(on_hive, mixed):
    table, bins, signal = mixed
    y, hive = list(np.where(signal > 3, "yes", "no")), macros("hive")
    types = {"calls": "double", "town": "string", "flag": "boolean", "y": "string"}
    name = on_hive.load(table.assign(y=y)[list(types)])
    job = hive.job(name, types, "y", ["calls", "town", "flag"]) | {
        "survey": Survey(ROWS, True, ["no", "yes"])
    }
    binnings = [ColumnBins(cuts=[1, 2]), ColumnBins(), ColumnBins(levels=["false", "true"])]
    *columns, picked = (
        column | {"index": index, "bins": binnings[index]} for index, column in enumerate(job["columns"])
    )
    codes = f"({hive.codes_query(job, [*columns, picked])}) codes"
    measures = on_hive.run(hive.pair_measures_query(job, codes, columns, picked, True)).sort_values("feature")
    expected = [
        oracle.held_out(zip(bins[x], bins["flag"], strict=True), y, [1] * ROWS) for x in ("calls", "town")
    ]
    assert list(measures["bits"]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", ["jmi", "cmim"])
def test_a_column_that_acts_only_in_a_pair_beats_many_valued_noise(method):
    random = np.random.default_rng(0)
    first, partner = random.random(3000) < 0.5, random.random(3000) < 0.3
    table = pd.DataFrame({"first": first, "partner": partner, "y": first ^ partner})
    table["noise"] = [f"n{number}" for number in random.integers(0, 900, 3000)]
    result = select(method, table, target="y", k=2)
    assert list(result["feature"]) == ["first", "partner"]
    assert "too little evidence alone" in result.attrs["notes"][-1]


@pytest.mark.parametrize("method", METHODS)
def test_doubtful_columns_are_left_out_with_reasons(fixtures, method):
    result = select(method, fixtures / "customers.csv", target="churn", k=20)
    expected = {
        "customer_id": "identifier",
        "country": "constant",
        "refund_issued": "suspicious",
        "yearly_charge": "duplicate",
    }
    verdicts = {name: reason.split(":")[0] for name, reason in result.attrs["left_out"].items()}
    assert verdicts.items() >= expected.items()
    assert ("gender" in verdicts) == (method == "mrmr")
    assert len(verdicts) + len(result) == 11 and not set(verdicts) & set(result["feature"])
    assert all(repr(name) in " ".join(result.attrs["notes"]) for name in verdicts)
    assert "of the 20 asked for" in result.attrs["notes"][-1]


@pytest.mark.parametrize(
    ("options", "first"),
    [
        ({"allow": "refund*"}, "refund_issued"),
        ({"features": "contract,Refund_Issued"}, "refund_issued"),
        ({"features": "contract,refund*"}, "contract"),
        ({"features": "customer_id"}, "customer_id"),
    ],
)
def test_asking_for_a_column(fixtures, options, first):
    assert wfs.select_mrmr(fixtures / "customers.csv", target="churn", k=1, **options)["feature"][0] == first


def test_a_constant_that_is_asked_for_comes_last(fixtures):
    result = wfs.select_mrmr(fixtures / "customers.csv", target="churn", features="country,contract")
    assert list(result["feature"]) == ["contract", "country"] and result["score"][1] == 0


def test_the_last_pick_has_its_twin_named(fixtures):
    result = wfs.select_jmi(fixtures / "customers.csv", target="churn", k=1, features="*_charge")
    assert result[["feature", "duplicates"]].values.tolist() == [["monthly_charge", "yearly_charge"]]


def test_no_candidates_give_an_empty_result():
    table = pd.DataFrame({"nested": [[1], [2]] * 5, "same": 1, "y": [0, 1] * 5})
    result = wfs.select_jmi(table, target="y", allow="nested")
    assert result.empty and list(result) == ["rank", "feature", "score", "duplicates"]
    assert set(result.attrs["left_out"]) == {"nested", "same"}


@pytest.mark.parametrize("how", [{"bins": 4}, {"binning": "mdl"}])
def test_pairs_are_counted_under_the_chosen_or_saved_bins(fixtures, tmp_path, how):
    path, saved = fixtures / "customers.csv", tmp_path / "bins.json"
    options = {"target": "churn", "features": "contract,tenure,monthly_charge"}
    wfs.bins(path, save_bins=saved, **options, **how)
    table = pd.read_csv(path)
    bins = {
        column["name"]: list(np.searchsorted(column["cuts"], values) if column["cuts"] else values)
        for column in json.loads(saved.read_text())["columns"]
        for values in [table[column["name"]]]
    }
    expected = oracle.select("jmi", bins, list(table["churn"]), 3)
    assert_picks(wfs.select_jmi(path, **options, **how), expected)
    assert_picks(wfs.select_jmi(path, **options, use_bins=saved), expected)


def test_a_connection_gains_no_objects(fixtures):
    connection = duckdb.connect()
    connection.execute(f"CREATE VIEW customers AS FROM '{fixtures / 'customers.csv'}'")
    assert len(wfs.select_cmim(connection, target="churn", k=2)) == 2
    assert connection.sql("SELECT table_name FROM information_schema.tables").fetchall() == [("customers",)]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"k": 0}, "1 or more"), ({"k": 2.5}, "whole number"), ({"allow": "refund"}, "no column named")],
)
def test_bad_options(fixtures, options, message):
    with pytest.raises(wfs.InputError, match=message):
        wfs.select_mrmr(fixtures / "customers.csv", target="churn", **options)


@pytest.mark.parametrize("method", METHODS)
def test_the_command_gives_what_the_function_does(cli, fixtures, method):
    path = fixtures / "customers.csv"
    run = cli("select", method, path, "--target", "churn", "-k", 4, "--format", "json")
    assert json.loads(run.stdout) == select(method, path, target="churn", k=4).to_dict("records")
    assert "'yearly_charge' as a duplicate of 'monthly_charge'" in run.stderr


def test_jmi_finds_the_informative_columns_of_madelon(public_data):
    path = public_data / "semi" / "madelon.parquet"
    informative = set(pd.read_parquet(path).drop(columns="label").columns[MADELON_INFORMATIVE])
    assert len(informative & set(wfs.select_jmi(path, target="label", k=20)["feature"])) >= 18

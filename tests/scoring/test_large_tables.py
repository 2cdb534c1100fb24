"""The short cuts that DuckDB takes above 50,000 rows must change no result."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle

ROWS = 60_000


def test_levels_with_equal_counts_score_as_they_would_one_by_one():
    random = np.random.default_rng(0)
    town = np.minimum(random.zipf(1.2, ROWS), 10**6)
    frame = pd.DataFrame(
        {
            "town": [f"t{number}" for number in town],
            "mostly_digits": np.where(town % 97 == 96, "-" + town.astype(str).astype(object) + "x", town),
            "digits": town.astype(str),
            "rarely_missing": np.where(np.arange(ROWS) == 5, None, [f"u{row}" for row in range(ROWS)]),
            "y": random.random(ROWS) < 0.2 + 0.1 * (town % 3),
        }
    ).astype({"mostly_digits": str})
    scores = wfs.score(frame, target="y")
    assert list(scores.loc[scores["kind"] == "numeric", "feature"]) == ["digits"]
    oracle.assert_scores(scores, wfs.bins(frame, target="y", features="digits"), frame, "y")


@pytest.mark.parametrize("way", ["function", "statement"])
def test_ids_of_every_whole_type_are_counted_exactly(way):
    connection = duckdb.connect()
    connection.execute(f"""
        CREATE TABLE t AS SELECT i - {ROWS // 2} AS around_zero,
            (18446744073709000000 + i)::ubigint AS unsigned,
            (100000000000000000000 + i)::decimal(38, 0) AS decimal, -i::double AS double,
            i::bignum AS bignum, (1::bigint << 60) + i AS vast,
            i + (i = 31)::int / 2 AS one_fraction, i // 2 * 2 AS twice_each, hash(i) % 2 AS y
        FROM range({ROWS}) AS rows (i)""")
    statement = wfs.sql(connection, "t", target="y")
    scores = wfs.score(connection, target="y") if way == "function" else connection.sql(statement).df()
    ids = scores[scores["verdict"] == "identifier"]
    assert set(ids["feature"]) == {"around_zero", "unsigned", "decimal", "double", "bignum", "vast"}
    assert set(ids["reason"].str.split().str[0]) == {str(ROWS)}


@pytest.mark.parametrize("starts_with_zeros", [False, True])
def test_a_numeric_target_is_cut_at_its_deciles(starts_with_zeros):
    random = np.random.default_rng(1)
    amount = random.lognormal(size=ROWS)
    amount[: 5_000 * starts_with_zeros] = 0
    frame = pd.DataFrame({f"x{index}": amount * random.lognormal(size=ROWS) for index in range(10)})
    bins = wfs.bins(frame.assign(everyone="all", y=amount), target="y").set_index("feature")
    sizes = bins.loc["everyone"].filter(like="rows_").to_numpy(int)
    assert list(sizes / ROWS) == pytest.approx([0.1] * 10, abs=0.02)
    decile = np.searchsorted(np.sort(amount)[sizes.cumsum() - 1], amount)
    scores = wfs.score(frame.assign(y=amount), target="y")
    oracle.assert_scores(scores, bins.reset_index(), frame.assign(y=decile), "y")


def test_a_row_number_is_no_target():
    with pytest.raises(wfs.InputError, match="identifier: 60,000 distinct values"):
        wfs.score(pd.DataFrame({"x": 1, "y": np.arange(ROWS)}), target="y")


def test_columns_that_are_counted_together_score_as_they_would_alone():
    random = np.random.default_rng(2)
    y = random.integers(0, 2, ROWS)
    frame = pd.DataFrame(
        {
            "flag": pd.array(random.random(ROWS) < 0.3 + 0.1 * y, "boolean"),
            "calls": pd.array(random.poisson(2 + y), "Int64"),
            "negative": pd.array(random.integers(-40, -30, ROWS) + y, "Int64"),
            "widens_later": pd.array(
                random.integers(0, np.where(np.arange(ROWS) < 5000, 2, 90_000)), "Int64"
            ),
        }
    )
    frame = frame.mask(random.random(frame.shape) < 0.05).assign(y=y)
    oracle.assert_scores(wfs.score(frame, target="y"), wfs.bins(frame, target="y"), frame, "y")


def test_columns_that_do_not_fit_in_memory_together_are_counted_apart(tmp_path):
    pd.DataFrame(np.random.default_rng(3).lognormal(size=(4 * ROWS, 40))).add_prefix("x").to_parquet(
        path := tmp_path / "t.parquet", row_group_size=ROWS // 2
    )
    limit = "60MB"
    oracle.assert_same(
        wfs.score(path, target="x0", memory_limit=limit, threads=2), wfs.score(path, target="x0")
    )

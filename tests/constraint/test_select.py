"""`select_constraint` from a table with labels, on each engine."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import warehouse_fs as wfs
from tests.constraint.literal import link_matrices, literal_trace
from warehouse_fs.constraint import pulling

PARTS = ["score", "constraint_score", "margin_weight"]


def picks(source, *table, **options):
    return wfs.select_constraint(source, *table, **{"target": "y"} | options)["feature"].tolist()


def notes(result):
    return "\n".join(result.attrs["notes"])


def literal(frame, **settings):
    labels = frame["y"].fillna(-1).to_numpy(int)
    return np.array(literal_trace(frame.drop(columns="y").to_numpy(), link_matrices(labels), 6, **settings))


def test_trace_equals_the_laplacian_definition(live, numbers):
    result = wfs.select_constraint(
        live.source, live.load(numbers), target="y", k=6, variant="trace", lam=0.6, gamma=0.3
    )
    expected = literal(numbers, lam=0.6, gamma=0.3)
    assert result.columns.tolist() == ["rank", "feature", *PARTS]
    assert result["feature"].tolist() == numbers.columns[expected[:, 0].astype(int)].tolist()
    np.testing.assert_allclose(result[PARTS], expected[:, 1:], rtol=0, atol=1e-9)
    assert "exact, among all 240 rows" in notes(result)


def test_past_the_cap_the_sums_stay_exact(live, numbers, monkeypatch):
    monkeypatch.setattr(pulling, "EXACT_ROWS", 60)
    monkeypatch.setattr(pulling, "LEAST_CLASS_ROWS", 10)
    result = wfs.select_constraint(live.source, live.load(numbers), target="y", k=6, variant="trace", lam=1)
    np.testing.assert_allclose(result["score"], literal(numbers, lam=1)[:, 1], rtol=0, atol=1e-9)
    assert "repeatable sample" in notes(result)


def test_sums_of_text_and_nulls_equal_those_of_pandas(live, loans, monkeypatch):
    monkeypatch.setattr(pulling, "EXACT_ROWS", 40)
    monkeypatch.setattr(pulling, "LEAST_CLASS_ROWS", 10)
    found, from_sql = [], pulling._moments
    monkeypatch.setattr(pulling, "_moments", lambda *given: found.append(from_sql(*given)) or found[0])
    loans["housing"] = loans["housing"].replace("own", None)
    picks(live.source, live.load(loans[["years_in_job", "housing", "outcome"]]), target="outcome")

    years, housing = loans["years_in_job"], loans["housing"]
    levels = np.column_stack([housing == "mortgage", housing == "rent", housing.isna()])
    z_score = ((years - years.mean()) / years.std(ddof=0)).fillna(0)
    encoded = pd.DataFrame(
        np.column_stack([z_score, years.isna(), levels / np.sqrt(levels.var(axis=0).sum())])
    )
    labelled = encoded[loans["outcome"].notna()]
    np.testing.assert_allclose(found[0].sums, encoded.groupby(loans["outcome"]).sum(), atol=1e-9)
    np.testing.assert_allclose(found[0].products, labelled.T @ labelled, atol=1e-9)


def test_a_large_table_repeats_on_any_threads_and_keeps_a_rare_class(tmp_path, monkeypatch):
    monkeypatch.setattr(pulling, "EXACT_ROWS", 2_000)
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300_000, 3)), columns=list("abc"))
    frame["y"] = (frame["b"] > 0).astype(float).mask(rng.random(len(frame)) < 0.5)
    frame.loc[7, "y"] = 2
    frame.to_parquet(tmp_path / "large.parquet", row_group_size=20_000)
    first, second = (
        wfs.select_constraint(tmp_path / "large.parquet", target="y", allow="b", threads=n) for n in (1, 4)
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)
    assert first["feature"][0] == "b"


def test_the_loan_table_gives_its_four_real_causes_and_names_what_is_left_out(live, loans):
    result = wfs.select_constraint(live.source, live.load(loans), target="outcome", k=4)
    assert set(result["feature"]) == {"monthly_debt", "housing", "card_use", "late_payments"}
    assert "'loan_id' (identifier" in notes(result)
    assert "'currency' (constant" in notes(result)


@pytest.mark.parametrize("lam", [None, 0, 1])
def test_a_rescaled_or_renamed_copy_is_never_picked(loans, lam):
    loans = loans.assign(tenure=loans["housing"].str.upper(), headroom=100 - 100 * loans["card_use"])
    result = wfs.select_constraint(loans, target="outcome", k=99, lam=lam)
    for twins in (["monthly_debt", "monthly_debt_cents"], ["housing", "tenure"], ["card_use", "headroom"]):
        assert result["feature"].isin(twins).sum() == 1
    assert "Picked 10 of the 99 asked for: the rest are copies" in notes(result)


@pytest.mark.parametrize("variant", ["conditional", "trace"])
def test_units_offsets_and_row_order_change_nothing_even_among_ties(numbers, variant):
    coarse = numbers.round()
    moved = coarse.assign(
        a=coarse["a"] * 100,
        b=coarse["b"] + 1.7e9,
        c=coarse["c"] * 1e-12,
        d=pd.to_datetime(coarse["d"], unit="D"),
    ).sample(frac=1, random_state=0)
    before, after = (wfs.select_constraint(frame, target="y", variant=variant) for frame in (coarse, moved))
    pd.testing.assert_frame_equal(before, after, rtol=0, atol=1e-6)


def test_being_missing_can_be_the_signal_and_infinity_is_missing(numbers):
    numbers["y"] = (numbers.index % 2).where(numbers["y"].notna())
    numbers.loc[::2, "f"] = np.resize([np.nan, np.inf, 1.79e308], 120)
    assert picks(numbers, k=1, allow="f") == ["f"]


def test_ample_labels_outvote_a_block_of_correlated_noise():
    rng = np.random.default_rng(1)
    outcome = rng.random(6_000) < 0.3
    noise = pd.DataFrame(rng.normal(size=(6_000, 1)) + 0.3 * rng.normal(size=(6_000, 8))).add_prefix("noise")
    frame = noise.assign(faint=rng.normal(size=6_000) + 0.25 * outcome, y=outcome)
    assert picks(frame, k=1) == ["faint"]


def test_text_is_judged_by_the_labels_whatever_its_number_of_levels():
    rng = np.random.default_rng(2)
    region = rng.integers(0, 12, 1_500)
    frame = pd.DataFrame({f"noise{n}": rng.integers(0, n, 1_500) for n in (2, 3, 60)}).assign(region=region)
    frame = ("L" + frame.astype(str)).assign(amount=rng.normal(size=1_500))
    outcome = rng.random(1_500) < 0.15 + 0.4 * (region % 2) + 0.25 * (frame["amount"] > 0)
    assert set(picks(frame.assign(y=outcome.where(frame.index < 500)), k=2)) == {"region", "amount"}


def test_more_columns_than_rows():
    frame = pd.DataFrame(np.random.default_rng(4).normal(size=(30, 300))).add_prefix("x")
    frame["x277"] += 6 * (frame.index % 2)
    chosen = picks(frame.assign(y=(frame.index % 2).where(frame.index < 12)), k=40)
    assert (chosen[0], len(set(chosen))) == ("x277", 40)


@pytest.mark.parametrize("variant", ["conditional", "trace"])
def test_a_class_of_one_row_and_k_above_the_columns(numbers, variant):
    numbers.loc[0, "y"] = 9
    result = wfs.select_constraint(numbers, target="y", k=50, variant=variant)
    assert result["feature"][0] == "a"
    assert np.isfinite(result[PARTS]).all(axis=None)
    assert "Picked 6 of the 50" in notes(result)


def test_hostile_names_and_values_stay_text(live, numbers):
    names = ["a'; drop table t; --", '{{ 7 * 7 }}"`', "label", "v0", "x1", "=1+1\\"]
    levels = np.array(["it's", "${x}\\", "{% raw %};\x1b[0m"])
    frame = numbers.set_axis([*names, "id"], axis="columns").dropna()
    frame["id"] = frame["place"] = levels[frame["id"].astype(int)]
    chosen = picks(live.source, live.load(frame), target="id", allow="place")
    assert (chosen[0], set(chosen[1:])) == ("place", set(names))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([None], "missing in every row.*--pairs"),
        (["good", " ", None], "one class only"),
        (["good", "bad", *[None] * 238], "one row in each class"),
        (np.linspace(0, 1, 240), "like an amount"),
    ],
)
def test_labels_that_cannot_give_both_links_are_refused(numbers, labels, message):
    with pytest.raises(wfs.InputError, match=message):
        picks(numbers.assign(y=np.resize(labels, 240)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": None}, "nothing to learn from"),
        ({"k": 0}, "k must be"),
        ({"lam": 1.5}, "between 0 and 1"),
        ({"lam": "half"}, "between 0 and 1"),
        ({"gamma": None}, "above 0"),
        ({"query": "SELECT a, [y] AS y FROM source"}, "'y' holds nested"),
        ({"gamma": 0}, "above 0"),
        ({"variant": "tracer"}, "Did you mean 'trace'"),
        ({"where": "a > 99"}, "no rows"),
        ({"query": "SELECT 1 AS one, y FROM source"}, "nothing to pick"),
        ({"query": "SELECT y IS NULL AS new, y FROM source", "variant": "trace"}, "No column differs"),
        ({"query": "SELECT range AS a, range % 1001 AS y FROM range(3000)"}, "limit of 1,000 classes"),
        ({"query": "SELECT range AS a, range // 2 AS y FROM range(30000)"}, "limit of 1,000 classes"),
    ],
)
def test_bad_settings_are_refused(numbers, options, message):
    with pytest.raises(wfs.InputError, match=message):
        picks(numbers, **options)


def test_too_many_columns_are_refused():
    with pytest.raises(wfs.InputError, match="limit of 5,000"):
        picks(pa.table({f"x{n}": [1, 2] for n in range(5_001)} | {"y": [0, 1]}))


def test_the_command_gives_what_the_function_does(cli, fixtures):
    path = fixtures / "loans.csv"
    settings = "--target OUTCOME -k 3 --variant trace --lambda 0.5 --gamma 0.2 --format json"
    done = cli("select", "constraint", path, *settings.split())
    expected = wfs.select_constraint(path, target="outcome", k=3, variant="trace", lam=0.5, gamma=0.2)
    assert json.loads(done.stdout) == expected.to_dict("records")
    assert "600 rows, 87 labelled" in done.stderr

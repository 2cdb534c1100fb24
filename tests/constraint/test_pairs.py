"""Pairs that the user lists."""

import duckdb
import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.constraint.literal import link_matrices, literal_trace
from warehouse_fs.constraint import pulling

COLUMNS = ["one", "other", "link"]


@pytest.fixture
def listed():
    rng = np.random.default_rng(5)
    first, second = rng.permutation(240).reshape(2, -1)
    link = rng.choice(["must", "Cannot-Link"], 120)
    return pd.DataFrame({"one": first, "other": second, "link": link, "weight": rng.uniform(0.5, 2, 120)})


def graphs(listed):
    found = np.zeros((2, 240, 240))
    relative = listed["weight"] / listed.groupby("link")["weight"].transform("mean")
    found[(listed["link"] != "must").astype(int), listed["one"], listed["other"]] = relative
    return found + found.transpose(0, 2, 1)


def test_weighted_pairs_equal_the_laplacian_definition(live, numbers, listed):
    values = numbers.drop(columns="y")
    repeated = pd.concat([listed, listed[:9].rename(columns={"one": "other", "other": "one"})])
    table, pairs = live.load(values.assign(key=range(240))), live.load(repeated)
    result = wfs.select_constraint(live.source, table, pairs=pairs, id="key", variant="trace")
    expected = np.array(literal_trace(values.to_numpy(), graphs(listed), 6))
    np.testing.assert_allclose(result.iloc[:, 2:], expected[:, 1:], rtol=0, atol=1e-9)


def test_every_listed_row_is_read_though_the_table_is_sampled(live, numbers, listed, monkeypatch, tmp_path):
    monkeypatch.setattr(pulling, "EXACT_ROWS", 60)
    values, listed = numbers.drop(columns="y"), listed[:30]
    listed.to_csv(tmp_path / "pairs.csv", index=False)
    table = live.load(values.assign(key=range(240)))
    result = wfs.select_constraint(
        live.source, table, pairs=tmp_path / "pairs.csv", id="key", variant="trace", lam=1
    )
    expected = np.array(literal_trace(values.to_numpy(), graphs(listed), 6, lam=1))
    np.testing.assert_allclose(result["score"], expected[:, 1], rtol=0, atol=1e-9)


def test_pairs_add_to_those_that_labels_give(numbers, listed):
    unlabelled = numbers.index[numbers["y"].isna()]
    listed = listed[listed["one"].isin(unlabelled)]
    result = wfs.select_constraint(
        numbers.assign(key=range(240)), target="y", pairs=listed, id="key", variant="trace"
    )
    both = graphs(listed) + link_matrices(numbers["y"].fillna(-1).to_numpy(int))
    expected = np.array(literal_trace(numbers.drop(columns="y").to_numpy(), both, 6))
    np.testing.assert_allclose(result.iloc[:, 2:], expected[:, 1:], rtol=0, atol=1e-9)


def test_the_command_finds_real_causes_from_pairs_alone(cli, fixtures):
    settings = ["--id", "loan_id", "--exclude", "outcome", "-k", "2", "--format", "csv"]
    done = cli(
        "select", "constraint", fixtures / "loans.csv", "--pairs", fixtures / "loan_pairs.csv", *settings
    )
    chosen = {line.split(",")[1] for line in done.stdout.splitlines()[1:]}
    assert len(chosen & {"monthly_debt", "housing", "card_use", "late_payments"}) == 2


def test_a_connection_gains_no_objects(numbers, listed):
    connection = duckdb.connect()
    connection.from_df(numbers.assign(key=range(240))).create("loans")
    wfs.select_constraint(connection, "loans", pairs=listed, id="key")
    assert connection.sql("SELECT table_name FROM information_schema.tables").fetchall() == [("loans",)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, 2, "must"), (2, 1, "cannot")], "contradictory. Pair 2 of"),
        ([(1, 2, "must"), (2, 3, "must"), (3, 1, "cannot")], "contradictory. Pair 3 of"),
        ([(1, 2, "must"), (4, 4, "cannot")], "contradictory. Pair 2 of"),
        ([(1, 2, "must"), (3, 4, "must")], "no cannot-link pair"),
        ([(1, 1, "must"), (3, 4, "cannot")], "no must-link pair"),
        ([(1, 1, "must")], "links a row to itself"),
        (
            [(1, 2, "must"), (3, 999, "cannot"), (998, 997, "must")],
            "^Pair 2 of the list, like 1 more, .* no row",
        ),
        ([(1, 2, "must"), (3, 238, "cannot")], "^Pair 2 of the list names an id that several rows share"),
        ([(1, 2, "must"), (3, None, "cannot")], "lack an id"),
        ([(1, 2, "must"), (3, 4, "maybe")], "Pair 2 .* no kind of link"),
        ([], "between 1 and 100,000"),
        ([(1, 2, "must")] * 100_001, "between 1 and 100,000"),
    ],
)
def test_pairs_that_cannot_hold_are_refused(numbers, rows, message):
    table = numbers.assign(key=[*range(239), 238])
    with pytest.raises(wfs.InputError, match=message):
        wfs.select_constraint(table, pairs=pd.DataFrame(rows, columns=COLUMNS), id="key")


@pytest.mark.parametrize(
    ("rows", "message"),
    [([(0, 2, "cannot")], "equal labels join"), ([(0, 9, "must"), (9, 1, "must")], "different labels")],
)
def test_pairs_that_contradict_labels_are_refused(numbers, rows, message):
    table = numbers.assign(key=range(240), y=[0, 1, 0, *[None] * 237])
    with pytest.raises(wfs.InputError, match=message):
        wfs.select_constraint(table, target="y", pairs=pd.DataFrame(rows, columns=COLUMNS), id="key")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n", "only 2 of the three"),
        ("1,2,must\n3,4,cannot\n5,6,must\n", "header"),
        ("1,2,1\n3,4,0\n5,6,1\n", "header"),
        ("".join(f"{row},{row + 100},{row % 2}\n" for row in range(11, 50)), "seem to have no header"),
        ("a,b,must_not_link\n1,2,true\n3,4,false\n", "headed 'must_not_link'"),
        ("a,b,cannot_link\n1,2,true\n3,4,false\n", "headed 'cannot_link'"),
        ("a,b,link,weight\n1,2,must,1\n3,4,cannot,-2\n", "weight"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(numbers, tmp_path, text, message):
    (tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(wfs.InputError, match=message):
        wfs.select_constraint(numbers.assign(key=range(240)), pairs=tmp_path / "pairs.csv", id="key")


def test_labels_of_one_class_need_only_cannot_links(numbers):
    table = numbers.assign(key=range(240), y=numbers["y"].where(numbers["y"] == 0))
    low, high = (numbers.index[numbers["y"] == label][:15] for label in (0, 2))
    pairs = pd.DataFrame({"one": low, "other": high, "link": "cannot"})
    assert wfs.select_constraint(table, target="y", pairs=pairs, id="key")["feature"][0] == "a"


def test_too_many_pairs_for_the_width_are_refused(numbers, listed, monkeypatch):
    monkeypatch.setattr(pulling, "MOST_PAIR_CELLS", 600)
    with pytest.raises(wfs.InputError, match="limit is 100 pairs"):
        wfs.select_constraint(numbers.assign(key=range(240)), pairs=listed, id="key", exclude="y")


def test_heavier_must_links_change_nothing(numbers, listed):
    table = numbers.assign(key=range(240)).drop(columns="y")
    heavier = listed.assign(weight=listed["weight"].mask(listed["link"] == "must", listed["weight"] * 50))
    results = [wfs.select_constraint(table, pairs=pairs, id="key") for pairs in (listed, heavier)]
    pd.testing.assert_frame_equal(*results, atol=1e-8)


def test_the_pairs_have_their_own_layout(numbers, listed, tmp_path):
    table = numbers.assign(key=range(240)).drop(columns="y")
    (tmp_path / "table.csv").write_text("March\n" + table.to_csv(index=False, sep=";"))
    listed.rename(columns={"weight": "weights"}).to_csv(tmp_path / "pairs.csv", index=False)
    result = wfs.select_constraint(
        tmp_path / "table.csv", pairs=tmp_path / "pairs.csv", id="key", header_row=2, delimiter=";"
    )
    expected = wfs.select_constraint(table, pairs=listed[COLUMNS], id="key")
    pd.testing.assert_frame_equal(result, expected, atol=1e-8)
    assert "'weights' were not used" in " ".join(result.attrs["notes"])

import json
import re

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import melted, mixed


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    frame = mixed(1).assign(token=lambda frame: "secret" + frame.index.astype(str))
    frame["town"] = frame["town"].mask(frame["town"].map(frame["town"].value_counts()) < 8, "town 0")
    frame.loc[:150, "skewed"] = -np.inf
    path = tmp_path_factory.mktemp("bins") / "bins.json"
    return frame, path, wfs.bins(frame, target="y", save_bins=path).query("feature != 'token'")


def test_saved_bins_give_the_same_counts_again(saved):
    frame, path, bins = saved
    oracle.assert_same(wfs.bins(frame, target="y", use_bins=path), bins)
    oracle.assert_same(wfs.bins(melted(frame, "y"), target="y", long=True, use_bins=path), bins)


def test_an_identifiers_values_are_not_saved(saved):
    assert "secret" not in saved[1].read_text()


def test_apply_equals_the_bins_table(saved):
    frame, path, bins = saved
    placed, woe = wfs.apply(path, frame), wfs.apply(path, frame, woe=True)
    assert list(placed["token"]) == list(frame["token"])
    for name, rows in bins.groupby("feature"):
        rows, labels = rows.set_index(rows["bin"].fillna("missing")), placed[name].fillna("missing")
        assert labels.value_counts().to_dict() == rows["rows"].to_dict()
        assert list(woe[name]) == list(labels.map(rows["woe"]))


def test_unseen_values_have_a_home(saved):
    frame, path, _ = saved
    new = frame[:2].assign(normal=[-1e9, 1e9], colour=["mauve", None], y=[0, 1])
    placed = wfs.apply(path, new)
    assert list(placed["normal"]) == ["1", "10"]
    assert placed["colour"][0] == "(other)"
    assert wfs.apply(path, new, woe=True)["colour"][0] == 0
    assert wfs.bins(new, target="y", use_bins=path, features="colour")["bin"][0] == "(other)"


def test_a_numeric_target_is_still_binned(saved):
    frame, path, _ = saved
    amounts = frame.assign(y=np.random.default_rng(0).normal(size=len(frame)))
    oracle.assert_same(
        wfs.score(amounts, target="y", use_bins=path).iloc[:, :-4],
        wfs.score(amounts, target="y", exclude="token").iloc[:, :-2],
    )


def test_format_one_still_opens(fixtures):
    new = pd.DataFrame(
        {
            "contract": ["monthly", "two years"],
            "support_calls": [0, 9],
            "signed_up": pd.to_datetime(["2026-01-02", "2027-01-01"]),
        }
    )
    assert wfs.apply(fixtures / "saved" / "bins-v1.json", new).to_dict("list") == {
        "contract": ["monthly", "two years"],
        "signed_up": ["1", "3"],
        "support_calls": ["1", "3"],
    }
    customers = pd.read_csv(fixtures / "customers.csv")
    shares = pd.crosstab(customers["contract"], customers["churn"], normalize="columns")
    woe = wfs.apply(fixtures / "saved" / "bins-v1.json", new, woe=True)["contract"]
    assert list(woe) == pytest.approx(list(np.log(shares["yes"] / shares["no"])[new["contract"]]))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: re.sub('"missing_woe": .*', '"missing_woe": NaN', text), "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"cuts": [', '"cuts": ["1); DROP TABLE t", '), "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"version": 3}), "newer"),
    ],
)
def test_a_bad_file_is_refused(saved, tmp_path, damage, message):
    frame, path, _ = saved
    (tmp_path / "bad.json").write_text(damage(path.read_text()))
    with pytest.raises(wfs.InputError, match=message):
        wfs.apply(tmp_path / "bad.json", frame)


def test_a_table_that_lacks_a_column_is_refused(saved):
    frame, path, _ = saved
    with pytest.raises(wfs.InputError, match="'town'"):
        wfs.apply(path, frame.drop(columns="town"))
    with pytest.raises(wfs.InputError, match="'town'"):
        wfs.score(frame.drop(columns="town"), target="y", use_bins=path)


def test_flags_match_however_a_file_spells_them(tmp_path):
    frame = mixed(1).assign(flag=lambda frame: frame["normal"] > 0)[["flag", "y"]]
    frame.to_csv(tmp_path / "t.csv", index=False)
    for saved_on, used_on in [(frame, tmp_path / "t.csv"), (tmp_path / "t.csv", frame)]:
        bins = wfs.bins(saved_on, target="y", save_bins=tmp_path / "bins.json")
        oracle.assert_same(wfs.bins(used_on, target="y", use_bins=tmp_path / "bins.json"), bins)
        woe = wfs.apply(tmp_path / "bins.json", used_on, woe=True)["flag"]
        assert list(woe) == list(bins["woe"][frame["flag"].astype(int)])


def test_a_recoded_column_is_named(saved):
    frame, path, _ = saved
    recoded = frame.assign(colour=frame["colour"].str.upper())
    for result in (wfs.apply(path, recoded), wfs.score(recoded, target="y", use_bins=path)):
        assert "of 'colour' were not saved" in result.attrs["notes"][-1]
    assert wfs.apply(path, frame).attrs["notes"] == []


def test_apply_keeps_a_frames_index(saved):
    frame, path, _ = saved
    assert wfs.apply(path, frame.iloc[[5, 3, 9]])["token"].to_dict() == {
        5: "secret5",
        3: "secret3",
        9: "secret9",
    }


def test_apply_writes_vast_ids_as_they_are(cli, saved, tmp_path):
    frame, path, _ = saved
    frame.to_parquet(tmp_path / "t.parquet")
    query = "SELECT *, 1234567890123456789::hugeint + row_number() OVER () AS id FROM source"
    for name, read in {"out.parquet": pd.read_parquet, "out.csv": pd.read_csv}.items():
        cli("apply", path, tmp_path / "t.parquet", "--query", query, "--keep", "id", "-o", tmp_path / name)
        assert [int(id) - 1234567890123456790 for id in read(tmp_path / name)["id"]] == list(
            range(len(frame))
        )

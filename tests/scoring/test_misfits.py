"""Saved bins on data that has changed, and in files that were edited."""

import json

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs

USES = {
    "apply": lambda path, frame: wfs.apply(path, frame, woe=True),
    "score": lambda path, frame: wfs.score(frame, target="y", use_bins=path),
    "long": lambda path, frame: wfs.score(long(frame), target="y", use_bins=path, long=True),
}


def long(frame):
    return frame.astype(str).melt("y", var_name="feature_name", value_name="feature_value")


@pytest.fixture
def saved(tmp_path):
    """The amounts are sorted, so the first rows all fall in one bin."""
    random, rows = np.random.default_rng(0), 24_000
    frame = pd.DataFrame(
        {
            "amount": np.sort(random.uniform(0, 1500, rows)).round(2),
            "rate": random.random(rows).round(3),
            "flag": random.choice(["True", "False"], rows),
            "y": random.integers(0, 2, rows),
        }
    )
    wfs.bins(frame, target="y", save_bins=tmp_path / "bins.json")
    return tmp_path / "bins.json", frame


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_changed_data_is_refused_or_named(saved, use):
    path, frame = saved
    respelt = frame.assign(flag=frame["flag"].str.lower())
    assert [note for note in use(path, respelt).attrs["notes"] if "Target" not in note] == []
    shuffled = frame.sample(frac=1, random_state=0)
    for style in ("${:,.2f}", "{:,.2f}"):
        with pytest.raises(wfs.InputError, match="'amount' are for numbers"):
            use(path, shuffled.assign(amount=shuffled["amount"].map(style.format)))
    for change, expected in [
        ({"rate": frame["rate"] * 100}, "'rate' now fall in the first or the last bin"),
        ({"rate": frame["rate"] / 100}, "'rate' now fall in the first or the last bin"),
        ({"rate": frame["rate"].astype(str).mask(frame.index % 5 == 0, "none")}, "'rate' are words"),
        ({"flag": frame["flag"].str[0]}, "'flag' were not saved"),
    ]:
        assert expected in use(path, frame.assign(**change)).attrs["notes"][-1]


def test_a_long_tables_flags_match_in_any_case(saved):
    path, frame = saved
    lowered = long(frame.assign(flag=frame["flag"].str.lower()))
    bins = wfs.bins(lowered, target="y", use_bins=path, long=True, features="flag")
    assert dict(zip(bins["bin"], bins["rows"], strict=True)) == frame["flag"].value_counts().to_dict()


@pytest.mark.parametrize("use", ["apply", "score"])
def test_bins_of_numbers_refuse_timestamps(saved, use):
    path, frame = saved
    with pytest.raises(wfs.InputError, match="'rate' was binned as float, and is now timestamp"):
        USES[use](path, frame.assign(rate=pd.Timestamp("2024-01-01")))


def test_a_timestamp_falls_in_the_bin_of_its_day(tmp_path):
    times = pd.Series(pd.date_range("2024-01-01 00:30", periods=480, freq="h"))
    days = pd.DataFrame({"at": times.dt.date, "y": times.index % 2})
    bins = wfs.bins(days, target="y", save_bins=(path := tmp_path / "bins.json"))
    assert list(wfs.apply(path, days.assign(at=times))["at"]) == list(wfs.apply(path, days)["at"])
    assert list(wfs.bins(days.assign(at=times), target="y", use_bins=path)["rows"]) == list(bins["rows"])


@pytest.mark.parametrize("place", [0, 99], ids=["in order", "at the end"])
def test_a_cut_added_by_hand_is_refused_until_it_is_refitted(saved, tmp_path, place):
    path, frame = saved
    document = json.loads(path.read_text())
    document["columns"][0]["cuts"].insert(place, 20)
    path.write_text(json.dumps(document))
    with pytest.raises(wfs.InputError, match=r"'amount'.*bins SOURCE --target COL --use-bins .* --save-bins"):
        wfs.apply(path, frame, woe=True)
    wfs.bins(frame, target="y", use_bins=path, save_bins=tmp_path / "new.json")
    shares = pd.crosstab(frame["amount"] <= 20, frame["y"], normalize="columns").loc[True]
    woe = wfs.apply(tmp_path / "new.json", frame, woe=True)["amount"]
    assert woe[0] == pytest.approx(np.log(shares[1] / shares[0]))


def test_a_cut_added_to_a_file_without_checksums_is_named(saved):
    path, frame = saved
    document = json.loads(path.read_text())
    del document["fitted"]
    document["columns"][0]["cuts"].insert(0, 20)
    path.write_text(json.dumps(document))
    assert "--use-bins" in wfs.apply(path, frame).attrs["notes"][0]


def test_many_levels_are_found_and_rows_keep_their_order(tmp_path):
    column = {"name": "x", "type": "text", "cuts": None, "woe": {}, "missing_woe": None}
    content = {"format": "warehouse-fs bins", "version": 1, "event": None, "supervised": False}
    columns = [column | {"levels": [f"Ké{k}" for k in range(450)]}]
    (tmp_path / "bins.json").write_text(json.dumps(content | {"columns": columns}))
    numbers = np.arange(260_000) * 7 % 900
    placed = wfs.apply(tmp_path / "bins.json", pd.DataFrame({"x": [f"Ké{k}" for k in numbers]}))
    assert list(placed["x"]) == [f"Ké{k}" if k < 450 else "(other)" for k in numbers]


def test_each_engine_refuses_text_for_numbers(saved, live):
    path, frame = saved
    frame = frame.sample(300, random_state=0)
    name = live.load(frame.assign(amount=frame["amount"].map("${:,.2f}".format)))
    with pytest.raises(wfs.InputError, match="'amount' are for numbers"):
        wfs.apply(path, live.source, name)
    name = live.load(long(frame.assign(rate=frame["rate"] * 100)))
    notes = wfs.score(live.source, name, target="y", use_bins=path, long=True).attrs["notes"]
    assert "'rate' now fall" in notes[-1]


def test_words_among_numbers_keep_their_bins_unless_rare(tmp_path):
    amounts = [f"{k * 1.37:.2f}" for k in range(600)] + ["see invoice"] * 397 + ["ask Bob"] * 3
    frame = pd.DataFrame({"x": amounts, "y": [0, 0, 1] * 200 + [1, 1, 0, 1] * 100})
    wfs.bins(frame, target="y", save_bins=(path := tmp_path / "bins.json"))
    assert "Bob" not in path.read_text()
    placed, expected = wfs.apply(path, frame), {"see invoice": 397, "(other)": 3}
    assert (placed["x"][600:].value_counts().to_dict(), placed.attrs["notes"]) == (expected, [])
    again = wfs.bins(frame, target="y", use_bins=path).set_index("bin")
    assert again["rows"].to_dict() == expected | {str(place): 60 for place in range(1, 11)}
    assert wfs.apply(path, frame, woe=True)["x"][600] == pytest.approx(np.log((298 / 500) / (99 / 500)))


def test_a_float32_special_value_does_not_crowd_the_first_bin(tmp_path):
    frame = pd.DataFrame({"x": np.arange(4000, dtype="float32") % 97, "y": np.arange(4000) % 2})
    frame.loc[:99, "x"] = np.float32(-9.9)
    wfs.bins(frame, target="y", special=[-9.9], save_bins=tmp_path / "bins.json")
    frame.loc[:3699, "x"] = np.float32(-9.9)
    scores = wfs.score(frame, target="y", use_bins=tmp_path / "bins.json")
    assert not [note for note in scores.attrs["notes"] if "first or the last bin" in note]

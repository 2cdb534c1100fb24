"""No saved file or page names a rare value. Each test searches the output for those of its input."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from warehouse_fs.output import files
from warehouse_fs.output.report.masking import Harmless, masked
from warehouse_fs.output.report.pages import Run


def people(seed):
    """Each text is a word of its own, such as q0x17q, whatever its column's verdict will be."""
    random = np.random.default_rng(seed)
    rows = int(random.integers(700, 3000))
    draws = [
        np.arange(rows) // 4,
        random.zipf(1.5, rows),
        random.integers(0, rows // 19, rows),
        np.where(random.random(rows) < 0.9, 0, random.integers(1, 40, rows)),
        np.where(random.random(rows) < 0.98, random.integers(0, 3, rows), random.integers(3, 9, rows)),
    ]
    names = ["customer", "shop", "branch", "email", "grade"]
    frame = pd.DataFrame({names[k]: [f"q{k}x{value}q" for value in draw] for k, draw in enumerate(draws)})
    frame["email"] = frame["email"].mask(draws[3] == 0)
    frame["amount"] = random.normal(size=rows) + 9 * frame["email"].notna()
    return frame.assign(y=random.integers(0, 2, rows))


def rare_values(frame):
    sizes = pd.concat(frame[name].value_counts() for name in frame.columns[:5])
    return set(sizes.index[(sizes < 20) & (sizes < len(frame) / 100)])


def words(path):
    return set(re.findall(r"q\dx\d+q", path.read_text(encoding="utf-8")))


@pytest.mark.parametrize("seed", range(3))
def test_no_output_names_a_rare_value(seed, tmp_path):
    frame = people(seed)
    rare = rare_values(frame)
    wfs.report(frame, output=tmp_path / "a.html", target="y", by="email", save_bins=tmp_path / "a.json")
    wfs.report(frame, output=tmp_path / "b.html", target="grade", features="shop,email")
    wfs.report(frame, output=tmp_path / "c.html", drift="email", features="shop")
    wfs.construct(frame, targets="amount", features="email,shop", trees=3, save=tmp_path / "b.json")
    files.write(
        wfs.score(frame, target="grade", features="shop"),
        tmp_path / "d.html",
        Run("jmi", {"source": "table.csv"}),
    )
    assert {path.name: words(path) & rare for path in tmp_path.iterdir() if words(path) & rare} == {}
    assert words(tmp_path / "a.json") == set(frame.iloc[:, :5].stack().dropna()) - rare


def test_rare_levels_share_one_woe(tmp_path):
    levels = ["big"] * 2950 + ["twenty"] * 20 + ["nineteen"] * 19 + ["eleven"] * 11
    frame = pd.DataFrame({"x": levels, "y": [1] * 100 + [0] * 2860 + [1] * 35 + [0] * 5})
    listed = wfs.bins(frame, target="y", save_bins=tmp_path / "bins.json")
    [saved] = json.loads((tmp_path / "bins.json").read_text())["columns"]
    assert set(listed["bin"]) == set(levels)
    assert saved["levels"] == ["big", "twenty"]
    woe = wfs.apply(tmp_path / "bins.json", pd.DataFrame({"x": ["eleven", "new"]}), woe=True)["x"]
    assert list(woe) == pytest.approx([np.log((25 / 135) / (5 / 2865))] * 2)


def test_saving_earlier_bins_again_drops_their_rare_levels(tmp_path):
    frame, path = people(0), tmp_path / "old.json"
    column = {"name": "shop", "type": "text", "cuts": None, "woe": {}, "missing_woe": None}
    columns = [column | {"levels": sorted({*frame["shop"], "q9x9q"})}]
    content = {"format": "warehouse-fs bins", "version": 1, "event": "1", "supervised": False}
    path.write_text(json.dumps(content | {"columns": columns}))
    wfs.bins(frame, target="y", use_bins=path, save_bins=tmp_path / "new.json")
    assert words(tmp_path / "new.json") == set(frame["shop"]) - rare_values(frame)


@pytest.mark.parametrize("asked", [{"target": "y"}, {"drift": "y"}], ids=["score", "drift"])
@pytest.mark.parametrize(
    "chosen",
    [
        {"where": "NOT starts_with(customer, 'q0x5q') /* q0x6q */ -- q0x7q"},
        {"where": "CASE customer WHEN $$q0x5q$$ THEN false ELSE account <> 7654005 END"},
        {"where": "customer IN ('q0x5q', 'q0x6q', 'q0x7q')"},
        {"where": "account BETWEEN 7654005 AND 7654605"},
        {"query": "SELECT amount, y FROM (SELECT *, customer AS c FROM source) WHERE c <> 'q0x5q';"},
    ],
)
def test_a_filters_keys_are_withheld(asked, chosen, tmp_path):
    frame = people(0)[["customer", "amount", "y"]].assign(account=lambda frame: frame.index + 7_654_000)
    frame["account"] = frame["account"].where(frame.index > 40, 7_654_000)
    wfs.report(frame, output=tmp_path / "r.html", **asked, **chosen)
    text = html.unescape((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert not re.findall(r"q0x\d+q|7654005|7654605", text)


@pytest.mark.parametrize(
    ("dialect", "typed", "shown"),
    [
        ("duckdb", "region = 'west' AND age BETWEEN 18 AND 65 AND age > -2.5", None),
        ("duckdb", "joined >= DATE '2024-01-31' AND flag = 1 LIMIT 500", None),
        ("duckdb", "joined = '1980-03-04' OR id < 42 OR age <> 42", "joined = ? OR id < ? OR age <> ?"),
        ("duckdb", "name = E'bob' OR j->>'bob' = $$al$$", "name = ? OR j->>? = ?"),
        ("spark", "name = \"bob\" OR name = r'al' OR id = 42L", "name = ? OR name = ? OR id = ?"),
    ],
)
def test_only_harmless_values_are_shown(dialect, typed, shown):
    assert masked(typed, dialect, Harmless({"west"}, {"age", "joined"})) == (shown or typed)


def test_notes_quote_values_to_the_user_but_not_on_a_page(tmp_path):
    lines = [f"{k % 7},{'ab'[k % 2]},n,{k % 2}" for k in range(3000)]
    lines[5:9] = ["Bob Smith,a,n,1", "3,Bob,n,0", "3,BOB,n,0", '3,a,"Bob,1\n3,a,Smith",0']
    (tmp_path / "t.csv").write_text("\n".join(["amount,tag,text,y", *lines]))
    notes = wfs.report(tmp_path / "t.csv", output=tmp_path / "r.html", target="y").attrs["notes"]
    assert sum("Bob" in note for note in notes) == 3
    text = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "bob" not in text.lower()
    assert all(part in text for part in ("a stray value", "swallowed", "look alike"))

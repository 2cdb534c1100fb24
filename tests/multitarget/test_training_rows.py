"""Saved features on the rows that trained them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import warehouse_fs as wfs
from tests.multitarget.test_applying import in_python
from tests.support.spending import SPEND_TARGETS, spend
from warehouse_fs.sklearn import TargetSpecificFeatures


def trees(frame):
    return frame.filter(regex=r"_tree_\d+$")


def test_noise_seems_to_predict_less_once_each_target_is_left_out(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(1000, 7)), columns=list("yabcdef"))
    wfs.construct(noise, targets="y", save=(path := tmp_path / "f.json"))
    plain, left_out = (trees(wfs.apply(path, noise, left_out=choice)) for choice in (False, True))
    assert LinearRegression().fit(plain, noise["y"]).score(plain, noise["y"]) > 0.06
    # By chance alone, 20 features explain 2 % of 1,000 rows.
    assert LinearRegression().fit(left_out, noise["y"]).score(left_out, noise["y"]) < 0.04


def test_after_a_sample_the_correction_is_scaled_to_its_share(tmp_path):
    """One leaf holds every row, since x says nothing until its last row, which is too few for a split."""
    table = pd.DataFrame({"x": [0.5] * 399 + [1.5], "y": np.random.default_rng(0).normal(size=400)})
    wfs.construct(table, targets="y", trees=1, sample=100, save=(path := tmp_path / "f.json"))
    slope, _ = np.polyfit(table["y"], wfs.apply(path, table, left_out=True)["y_tree_1"], 1)
    assert slope == pytest.approx(-(100 / 400) / 99)


def test_a_row_gets_the_mean_of_the_others_in_its_leaf(tmp_path):
    table = spend(200)[["age", "income", "travel"]]
    wfs.construct(table, targets="travel", trees=1, keep=100, save=(path := tmp_path / "f.json"))
    plain, left_out = (wfs.apply(path, table, left_out=choice)["travel_tree_1"] for choice in (False, True))
    centred = table["travel"] - table["travel"].mean()
    leaves = centred.groupby(plain)
    others = (leaves.transform("sum") - centred) / (leaves.transform("count") - 1)
    assert centred.hasnans
    np.testing.assert_allclose(left_out, others.fillna(plain), atol=1e-9)


def test_rendered_sql_gives_what_fit_transform_does(warehouse, tmp_path):
    table = spend(200)[["age", "income", "region", *SPEND_TARGETS]]
    X, model = table.drop(columns=SPEND_TARGETS), TargetSpecificFeatures(trees=2, keep=80, leaves=8)
    expected = model.fit_transform(X, table[SPEND_TARGETS])[:, -in_python(model, X).shape[1] :]
    model.save(path := tmp_path / "f.json")
    name = warehouse.load(table.assign(position=range(len(table))))
    select = wfs.apply(path, table=name, dialect=warehouse.dialect, keep="position", left_out=True)
    np.testing.assert_allclose(warehouse.run(select).set_index("position").sort_index(), expected, atol=1e-9)


def test_apply_warns_where_the_rows_may_have_trained_it(cli, fixtures, tmp_path):
    source, path = fixtures / "spend.csv", tmp_path / "f.json"
    wfs.construct(source, targets="food", trees=1, save=path)
    assert "add --left-out" in cli("apply", path, source, "-o", tmp_path / "out.csv").stderr
    done = cli("apply", path, source, "--left-out")
    assert done.returncode == 0 and "--left-out" not in done.stderr
    new = pd.read_csv(source, parse_dates=["joined"]).drop(columns="food")
    assert not wfs.apply(path, new).attrs["notes"]
    with pytest.raises(wfs.InputError, match="lacks.*'food'"):
        wfs.apply(path, new, left_out=True)


@pytest.mark.parametrize(("name", "way_out"), [("features", "Save it again"), ("bins", "Drop --left-out")])
def test_a_file_that_cannot_leave_rows_out_is_refused(fixtures, name, way_out):
    with pytest.raises(wfs.InputError, match=way_out):
        wfs.apply(fixtures / "saved" / f"{name}-v1.json", fixtures / "spend.csv", left_out=True)

"""Special values, cuts by hand, merged bins and their WoE, on every engine."""

import numpy as np
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import assert_coded_bins, coded, mixed
from tests.support.warehouses import as_pandas
from warehouse_fs.sklearn import WoeEncoder

SPECIAL = [-9, 1, 250.5]


def test_special_values_and_cuts_in_a_statement(rendered):
    options = {"target": "y", "special": SPECIAL, "cuts": {"score": [20, 50]}}
    oracle.assert_same(rendered(coded(900), **options), wfs.score(coded(900), **options))


def test_special_values_in_a_large_table_in_a_statement(rendered):
    assert_coded_bins(coded(60_000), rendered(coded(60_000), target="y", special=SPECIAL, result="bins"))


def test_the_encoders_values_and_its_validation_in_a_statement(rendered, warehouse, tmp_path):
    frame, path = coded(3000).join(mixed(0, 3000)[["colour", "town"]]), tmp_path / "bins.json"
    frame["colour"] = frame["colour"].where(frame["y"] == frame.index % 2, "it's")
    encoder = WoeEncoder(special=SPECIAL).fit(frame.drop(columns="y")[:2000], frame["y"][:2000])
    encoder.save(path)
    later = frame[2000:].reset_index(names="place")
    oracle.assert_same(
        rendered(later, target="y", use_bins=path), wfs.score(later, target="y", use_bins=path)
    )
    statement = wfs.apply(
        path, schema=tmp_path / "table.ddl", dialect=warehouse.dialect, woe=True, keep="place"
    )
    names = list(encoder.feature_names_in_)
    found = warehouse.run(statement).sort_values("place")[names]
    np.testing.assert_allclose(found.astype(float), encoder.transform(later[names]), atol=1e-12)


@pytest.mark.parametrize("target", ["y", "normal"])
def test_merged_bins_live(remote, tmp_path, target):
    frame = coded(3000).join(mixed(0, 3000)[["normal", "town"]]).assign(w=lambda f: 1 + f.index % 3)
    frame["spelt"] = frame["spelt"].mask(frame.index % 9 == 0, "see file")
    name, path = remote.load(frame), tmp_path / "bins.json"
    options = {
        "target": target,
        "weight": "w",
        "special": SPECIAL,
        "cuts": {"score": [20]},
        "binning": "optimal",
    }
    oracle.assert_same(wfs.bins(remote.source, name, save_bins=path, **options), wfs.bins(frame, **options))
    options = {"target": "y", "use_bins": path, "exclude": "y"}
    oracle.assert_same(wfs.bins(remote.source, name, **options), wfs.bins(frame, **options))
    found, expected = as_pandas(wfs.apply(path, remote.source, name)), wfs.apply(path, frame)
    assert found["spelt"].value_counts().to_dict() == expected["spelt"].value_counts().to_dict()


def test_special_values_in_a_large_table_live(remote):
    frame = coded(60_000)
    assert_coded_bins(
        frame, wfs.bins(remote.source, remote.load(frame), target="y", special=SPECIAL, binning="monotone")
    )

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from tests.support.tables import mixed


@pytest.mark.parametrize("rows", [1_500, 60_000])
def test_each_segment_and_subtotal_is_scored_under_the_same_bins(rows):
    frame = mixed(1, rows).assign(half=lambda frame: frame.index % 2)
    options = {"target": "y", "features": "normal,zeros,town"}
    scores, bins = wfs.score(frame, by="colour,half", **options), wfs.bins(frame, **options)
    groups = scores.groupby(["rolled_up", "colour", "half"], dropna=False)
    assert groups.ngroups == (frame["colour"].nunique(dropna=False) + 1) * 3
    for (rolled_up, colour, half), rows in groups:
        chosen = frame
        if "colour" not in rolled_up:
            chosen = chosen[chosen["colour"].isna() if pd.isna(colour) else chosen["colour"] == colour]
        if "half" not in rolled_up:
            chosen = chosen[chosen["half"] == half]
        oracle.assert_scores(rows, bins, chosen, "y")


def test_a_segment_with_one_class_is_noise_not_an_error():
    frame = pd.DataFrame({"x": list("abab"), "s": list("ppqq"), "y": [0, 1, 0, 0]})
    row = wfs.score(frame, target="y", by="s").set_index("s").loc["q"]
    assert (row["verdict"], row["gain"], row["target_entropy"]) == ("noise", 0, 0)


def test_too_many_segments_are_refused():
    with pytest.raises(wfs.InputError, match="6,000 segments"):
        wfs.score(mixed(0, 6_000).assign(key=np.arange(6_000)), target="y", by="key")


def test_no_segment_may_take_the_name_of_a_result_column():
    frame = pd.DataFrame({"x": [1, 2] * 100, "y": [0, 1, 1, 1] * 50, "part": ["a"] * 100 + ["b"] * 100})
    names = {*wfs.score(frame, target="y", by="part"), *wfs.drift(frame, target="y", by="part")}
    for name in names - {"part"}:
        with pytest.raises(wfs.InputError, match="of its own"):
            wfs.score(frame.rename(columns={"part": name}), target="y", by=name)

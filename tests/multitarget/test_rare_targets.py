"""A target that varies in the table, but not in the rows that were drawn."""

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs


@pytest.mark.parametrize(
    ("setting", "way_out"),
    [({"sample": 40}, "raise --sample"), ({"cv": 2, "cv_rows": 40}, "Raise --cv-rows")],
)
def test_the_message_names_the_setting(setting, way_out):
    x = np.random.default_rng(0).normal(size=5000)
    frame = pd.DataFrame({"x": x, "spend": 2 * x, "claim": (np.arange(5000) == 17) * 9.0})
    with pytest.raises(wfs.InputError, match=way_out):
        wfs.construct(frame, targets=["spend", "claim"], **setting)

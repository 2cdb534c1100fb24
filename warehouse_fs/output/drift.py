"""What a person needs from the result of `drift`: each column's worst period."""

from math import inf

import pandas as pd
from rich.console import RenderableType
from rich.text import Text

from warehouse_fs.labels import period_label
from warehouse_fs.output.terminal import plain_view, verdict

UNJUDGED = "too few rows"
SHIFTED_PSI = 0.25
NEARLY_MOVING = 0.0999
MOST_MARKS = 18


def worst_periods(drift: pd.DataFrame) -> pd.DataFrame:
    """A row for each feature, the most shifted first, with the `worst_psi` of the periods that were judged.

    The baseline does not compete, and a reversed effect comes first. A period with too few rows ranks below
    a stable one if such periods are a stray few, and otherwise above it.
    """
    later = drift[~drift["is_baseline"] | drift.groupby("feature")["is_baseline"].transform("all")]
    is_unjudged = later["verdict"] == UNJUDGED
    rows = later.assign(unjudged=later["rows"] * is_unjudged).groupby("feature")[["unjudged", "rows"]]
    totals = rows.transform("sum")
    is_stray = totals["unjudged"] * 20 < totals["rows"]
    severity = later["psi"].mask(is_unjudged, is_stray.map({True: -1, False: NEARLY_MOVING}))
    severity = severity.mask(later["verdict"] == "reversed", inf)
    later = later.assign(worst_psi=later["psi"].mask(is_unjudged).groupby(later["feature"]).transform("max"))
    worst = later.loc[severity.sort_values(ascending=False, kind="stable").index].drop_duplicates("feature")
    return worst.assign(worst_psi=worst["worst_psi"].mask(worst["verdict"] == UNJUDGED))


def drift_view(drift: pd.DataFrame) -> RenderableType:
    """With a mark for each period, which is a question mark where it has too few rows."""
    period, features, rows = drift.columns[1], drift.groupby("feature"), []
    for worst in worst_periods(drift).to_dict("records"):
        periods = features.get_group(worst["feature"])
        marks = "".join(
            "?" if judged == UNJUDGED else "▁▂▃▄▅▆▇█"[min(int(psi / SHIFTED_PSI * 6), 7)]
            for psi, judged in periods[["psi", "verdict"]].dropna().tail(MOST_MARKS).to_numpy()
        )
        is_judged = not pd.isna(worst["worst_psi"])
        row = {
            "feature": worst["feature"],
            "worst psi": round(worst["worst_psi"], 3),
            "in": period_label(worst[period], drift.attrs.get("period")) if is_judged else "",
            "by period": Text(marks, "cyan"),
            "verdict": verdict(worst["verdict"]),
        }
        if "gini" in drift:
            measure, label = ("gini", "gini") if drift["gini"].notna().any() else ("held_out_gain", "bits")
            first = periods.loc[periods["is_baseline"], measure].mean()
            row[label] = f"{first:.3f} → {worst[measure]:.3f}".replace("nan", "?") if marks else ""
        rows.append(row)
    return plain_view(pd.DataFrame(rows), right=["bits", "gini"])

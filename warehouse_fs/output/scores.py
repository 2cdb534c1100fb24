"""The few columns of `score` and `bins` that a person needs."""

from typing import Any

import pandas as pd
from rich.console import Group, RenderableType
from rich.text import Text

from warehouse_fs.labels import bin_labels, reading_order
from warehouse_fs.output.terminal import bar, plain_view, printable, verdict
from warehouse_fs.render import macros
from warehouse_fs.scoring.profile import UNUSABLE

MOST_LEVELS = 20
MOST_CLASSES = 6
VALIDATION = {"gini": "gini", "saved_gini": "was", "psi": "psi"}
"""What the ranking shows under saved bins, with each column's title."""


def score_view(scores: pd.DataFrame) -> RenderableType:
    if "rolled_up" not in scores:
        return _ranking(scores)
    keys = segment_columns(scores)
    parts: list[RenderableType] = []
    for _, rows in scores.groupby([*keys, "rolled_up"], sort=False, dropna=False):
        values = segment_values(rows)
        named = [f"{key}: {'all' if key not in values else _spelt(values[key])}" for key in keys]
        parts += [_heading(f"{', '.join(named)} ({rows['rows'].max():,} rows)"), _ranking(rows), Text()]
    return Group(*parts[:-1])


def segment_columns(scores: pd.DataFrame) -> list[str]:
    return list(scores.columns[: scores.columns.get_loc("rolled_up")])


def segment_values(scores: pd.DataFrame) -> dict[str, Any]:
    """What the rows of one segment or subtotal have in the `--by` columns that they do not sum over."""
    first = scores.iloc[0]
    return {key: first[key] for key in segment_columns(scores) if f",{key}," not in f",{first['rolled_up']},"}


def _spelt(value: Any) -> str:
    return "NULL" if pd.isna(value) else repr(str(value))


def _ranking(scores: pd.DataFrame) -> RenderableType:
    is_ranked = ~scores["verdict"].isin(UNUSABLE)
    gains = scores["ranking_gain"].where(is_ranked)
    columns = {
        "feature": scores["feature"],
        "kind": scores["kind"].replace({"categorical": "levels", "temporal": "date"}),
        "bits": gains.map(lambda gain: "" if pd.isna(gain) else f"{gain:.4f}"),
        "": [bar(gain / gains.max() if gain > 0 else 0, width=5) for gain in gains],
        **{title: _figures(scores[name]) for name, title in VALIDATION.items() if "psi" in scores},
        "verdict": [verdict(name) for name in scores["verdict"]],
        "reason": scores["reason"],
    }
    if "psi" in scores:
        del columns["kind"], columns[""]
    return plain_view(_frame(columns), right=["bits", *VALIDATION.values()])


def _figures(values: pd.Series) -> pd.Series:
    return values.map(lambda value: "" if pd.isna(value) else f"{value:.3f}")


def bins_view(bins: pd.DataFrame) -> RenderableType:
    parts: list[RenderableType] = []
    classes = list(bins.filter(regex="^rows_"))
    whole, bins = set(bins.attrs.get("whole_numbers", ())), pd.DataFrame(bins)
    for name, rows in bins.groupby("feature", sort=False):
        is_cut = rows["kind"].iloc[0] != "categorical"
        shown = rows if is_cut else rows.nlargest(MOST_LEVELS, "rows")
        records = reading_order(shown.to_dict("records"), last=macros("duckdb").other_level())
        shown = pd.DataFrame(records)
        columns = {"bin": bin_labels(records, name in whole), "rows": shown["rows"]}
        if len(classes) > MOST_CLASSES:
            columns["commonest class"] = shown[classes].idxmax(axis=1).str.removeprefix("rows_")
            columns["rate"] = (shown[classes].max(axis=1) / shown["rows"]).map("{:.1%}".format)
        elif classes:
            columns |= {name: shown[name] for name in classes}
        else:
            rates = shown["event_rate"]
            columns |= {"events": shown["events"], "rate": rates.map("{:.1%}".format)}
            columns |= {
                "": [bar(rate, width=12) for rate in rates],
                "woe": shown["woe"].map("{:+.3f}".format),
            }
        parts += [_heading(name), plain_view(_frame(columns), right=["rate", "woe"])]
        if len(shown) < len(rows):
            parts.append(Text(f"... and {len(rows) - len(shown):,} smaller levels: see --format csv"))
        parts.append(Text())
    return Group(*parts[:-1])


def _heading(text: str) -> Text:
    return Text(printable(text), style="bold")


def _frame(columns: dict) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(list(values)) for name, values in columns.items()})

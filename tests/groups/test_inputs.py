"""Logs and wide tables, on each engine, and what the summary says about them."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from warehouse_fs import InputError, progress
from warehouse_fs.groups import layouts, pulling
from warehouse_fs.groups.layouts import log_layout
from warehouse_fs.sources import open_beside, open_table

WIDE = {"events": None, "group": None, "frequency": None}
CHOSEN = dict.fromkeys(["bins", "penalty", "a1", "a2", "a3"])
HOSTILE = ['it\'s "x"', "{{ 1 }}", "a; drop table t --", "\x1b[31m[bold]", "=1+1", "`\\", "%s {0}", "网站"]


@pytest.fixture(scope="module")
def expected(select):
    return select()


def on(live, select, users, events=None, **options):
    beside = WIDE if events is None else {"events": live.load(events)}
    return select(live.source, live.load(users), **beside, **options)


def test_a_raw_log_in_any_order_equals_the_counted_one(live, select, clicks, log, expected):
    raw = log.loc[log.index.repeat(log["n"]), ["user", "site"]].sample(frac=1, random_state=0)
    found = on(live, select, clicks[::-1], raw, frequency=None)
    pd.testing.assert_frame_equal(found, expected)
    assert found.attrs["summary"]["log_rows"] == len(raw)


def test_padded_ids_in_the_log_match_numbers_in_the_table(live, select, clicks, log, expected):
    numbers = {user: number for number, user in enumerate(clicks["user"])}
    padded = log.assign(user=log["user"].map(numbers).map("{:04}".format))
    found = on(live, select, clicks.assign(user=range(len(clicks))), padded)
    assert found.set_index("group")["users"].to_dict() == expected.set_index("group")["users"].to_dict()


def test_flag_and_frequency_pairs_equal_the_log(live, select, clicks, counts, expected):
    # A missing frequency means no visit, or one if the flag is up.
    wide = clicks.join((counts > 0).astype(int)).join(counts.where(counts > 1).add_suffix("_freq"))
    pd.testing.assert_frame_equal(on(live, select, wide), expected)


def test_plain_columns_equal_the_log(select, clicks, counts, expected):
    pd.testing.assert_frame_equal(select(clicks.join(counts), **WIDE), expected)


def test_hundreds_of_columns_which_duckdb_takes_in_batches(select, clicks, counts, expected):
    rare = pd.DataFrame(np.eye(len(counts), 450)).add_prefix("rare")
    found = select(clicks.join(rare).join(counts.where(counts != 0)), **WIDE).set_index("group")
    assert found["users"].to_dict() == dict.fromkeys(rare, 1) | dict.fromkeys(counts, 600)
    assert list(found.index[found["selected"]]) == list(expected["group"][expected["selected"]])
    visited = rare.join(counts) > 0
    assert (
        found.attrs["summary"]["users_saved"]
        == (visited.any(axis=1) & ~visited[list("abc")].any(axis=1)).sum()
    )


def test_any_wide_table(live, select, clicks, counts):
    wide = clicks.assign(
        level=counts["c"].map(dict(enumerate("-uvwxyz"))),
        signed=np.where(counts["b"] > 4, -np.inf, counts["b"] - 2),
        flag=counts["a"] > 0,
        amount=counts["d"],
        amount_freq=counts["e"],
        same=7,
    )
    found = on(live, select, wide, id=None).set_index("group")
    assert set(found.index) == set(wide) - {"clicked"}
    assert set(found.index[found["selected"]]) == {"level", "signed", "flag"}
    assert found["reason"]["user"].startswith("identifier")
    assert found["reason"]["same"].startswith("constant")


def test_summary_counts_users_and_rows(live, select, clicks, counts, log, expected):
    extra = [(-1, "a", 2), (-2, "unseen", 1), (None, "a", 1), (2000, "a", 1), (0, None, 1), (1, "h", 0)]
    events = pd.concat([log, pd.DataFrame(extra, columns=log.columns)])  # its ids become doubles
    users = pd.concat([clicks, pd.DataFrame({"user": [2000], "clicked": [np.nan]})])
    found = on(live, select, users, events)

    pd.testing.assert_frame_equal(found.query("group != 'unseen'"), expected, atol=1e-3)
    assert found.iloc[-1][["group", "reason", "users"]].tolist() == ["unseen", "reaches no labelled user", 0]
    assert set(expected["users"]) == {600}
    assert set(found.loc[found["selected"], "group"]) == set("abc")
    summary = found.attrs["summary"]
    assert (summary["users"], summary["log_rows_unknown"], summary["log_rows_saved"]) == (
        2000,
        4,
        5 * 600 + 1,
    )
    assert summary["users_saved"] == (counts.any(axis=1) & ~counts[list("abc")].any(axis=1)).sum()
    assert "1 log rows with no group were ignored." in found.attrs["notes"]


def test_a_long_log_is_counted_in_parts(select, expected, monkeypatch):
    monkeypatch.setattr(pulling, "ROWS_PER_PART", 1000)
    pd.testing.assert_frame_equal(select(), expected)


def test_features_and_exclude_name_a_logs_groups(select):
    found = select(features="a,b,c", exclude="b*")
    assert sorted(found["group"]) == ["a", "c"]
    assert found.attrs["summary"]["log_rows_unknown"] == 0


def test_a_sample_keeps_the_rare_class_and_is_weighted_back(clicks, log):
    with open_table(clicks) as users:
        roles = {"id": "user", "group": "site", "frequency": "n"}
        layout = log_layout(users, "clicked", open_beside(users, log), roles, {})
        totals = pulling.count_visits(layout, pulling.count_classes(layout, 2))
        sample = pulling.pull_sample(layout, totals, pulling.sample_sizes(totals, 1400), bins=3)
    assert len(sample.clicked) == pytest.approx(1400, rel=0.05)
    assert sample.clicked.sum() == clicks["clicked"].sum()
    assert np.bincount(sample.clicked, sample.weights) == pytest.approx(np.bincount(clicks["clicked"]))


def test_a_sample_is_announced_and_the_same_on_every_engine(live, select, clicks, log):
    found = on(live, select, clicks[::-1], log[::-1], max_users=800, **CHOSEN)
    expected = select(max_users=800, **CHOSEN)
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert found.attrs["summary"] == expected.attrs["summary"]
    assert any("repeatable sample" in note for note in found.attrs["notes"])
    assert set(found["users"]) == {600}


def test_a_callers_connection_gains_nothing(on_duckdb, select, clicks, log):
    users, events = on_duckdb.load(clicks), on_duckdb.load(log)
    before = on_duckdb.run("SHOW ALL TABLES")["name"].tolist()
    select(on_duckdb.source, users, events=events)
    assert on_duckdb.run("SHOW ALL TABLES")["name"].tolist() == before


def test_hostile_columns_stay_text(live, select, clicks, counts, expected):
    names = dict(zip(counts, HOSTILE, strict=True))
    found = on(live, select, clicks.join(counts.rename(columns=names)))
    pd.testing.assert_frame_equal(found, expected.assign(group=expected["group"].map(names)))


def test_hostile_log_stays_text(live, select, clicks, log):
    names = dict(zip("abcdefgh", ["${x}", *HOSTILE[:7]], strict=True))
    events = log.assign(site=log["site"].map(names)).set_axis(HOSTILE[:3], axis="columns")
    roles = dict(zip(["id", "group", "frequency"], events, strict=True))
    found = on(live, select, clicks.rename(columns={"user": roles["id"]}), events, **roles)
    assert set(found["group"]) == set(names.values())
    assert set(found.loc[found["selected"], "group"]) == {names[site] for site in "abc"}


@settings(max_examples=5)
@given(st.lists(st.text(), min_size=8, max_size=8, unique=True))
def test_any_text_may_name_a_group(select, log, names):
    found = select(events=log.assign(site=log["site"].map(dict(zip("abcdefgh", names, strict=True)))))
    assert set(found.loc[found["selected"], "group"]) == set(names[:3])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda users, log: {"source": users.assign(clicked=users["user"] % 3)}, "two classes.* has 3"),
        (lambda users, log: {"source": users.assign(clicked=users["user"] < 5)}, "too few events.* 5 rows"),
        (lambda users, log: {"source": pd.concat([users, users[7:9]])}, "duplicate ids.* 7, 8"),
        (lambda users, log: {"source": users.assign(user=users["user"].replace(3, np.nan))}, "missing for 1"),
        (lambda users, log: {"events": log.assign(user="u" + log["user"].astype(str))}, "No id .* matches"),
        (
            lambda users, log: {"events": log.assign(n=log["n"].replace(6, -1))},
            "negative.* 800 of the rows for .a.",
        ),
        (lambda users, log: {"events": log.assign(n="often")}, "not a finite number"),
        (lambda users, log: {"events": log[:0]}, "no visits"),
        (lambda users, log: {"group": "sit"}, "In the log.*Did you mean 'site'"),
        (lambda users, log: {"group": "user"}, "different columns"),
        (lambda users, log: {"group": None}, "needs --id.* and --group"),
        (lambda users, log: {"events": None}, "Name the log with --events"),
        (lambda users, log: {"penalty": 0}, "penalty must be"),
        (lambda users, log: {"a2": float("nan")}, "a2 must be"),
        (lambda users, log: {"bins": 2.5}, "bins must be"),
    ],
)
def test_bad_input_is_refused(select, clicks, log, change, message):
    with pytest.raises(InputError, match=message):
        select(**change(clicks, log))


def test_too_many_groups_are_refused(select):
    pages = np.arange(layouts.MOST_GROUPS + 1)
    with pytest.raises(InputError, match="limit of 100,000"):
        select(events=pd.DataFrame({"user": pages % 2000, "site": pages, "n": 1}))


def test_far_too_many_groups_are_refused_before_they_are_listed(select):
    pages, stages = np.arange(10 * layouts.MOST_GROUPS), []
    with (
        progress.listening(lambda stage, *_: stages.append(stage)),
        pytest.raises(InputError, match="limit of 100,000"),
    ):
        select(events=pd.DataFrame({"user": pages % 2000, "site": pages, "n": 1}))
    assert "Reading the log" not in stages


def test_the_command(cli, fixtures):
    roles = [
        "--events",
        fixtures / "visits.csv",
        "--id",
        "user_id",
        "--group",
        "site",
        "--frequency",
        "visits",
    ]
    run = cli(
        "select",
        "l1-gbdt",
        fixtures / "clicks.csv",
        "--target",
        "clicked",
        *roles,
        "--bins",
        4,
        "--format",
        "csv",
    )
    found = pd.read_csv(io.StringIO(run.stdout))
    assert list(found) == ["group", "selected", "weight", "n_split", "gain", "reason", "users"]
    assert set(found["group"][:3]) == {"cars.example", "news.example", "travel.example"}
    assert "bins 4 (given)" in run.stderr
    assert "Held-out AUC" in run.stderr


def test_a_wide_table_has_rows_and_columns_not_users_and_visits(cli, fixtures):
    done = cli("select", "l1-gbdt", fixtures / "customers.csv", "--target", "churn", "--sample", "2000")
    assert done.returncode == 0 and "of 3,000 rows" in done.stderr and "of 11 columns" in done.stderr
    assert not {"user", "users", "visits", "group", "groups"} & set((done.stdout + done.stderr).split())

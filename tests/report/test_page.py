"""The report as a reader meets it, in Chromium."""

import re

import numpy as np
import pandas as pd
import pytest

import warehouse_fs as wfs

RANKED = "#ranking tbody tr:visible th"


@pytest.fixture(scope="module")
def customers(fixtures):
    return pd.read_csv(fixtures / "customers.csv")


@pytest.fixture(scope="module")
def full(fixtures, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "full.html"
    wfs.report(fixtures / "customers.csv", output=path, target="churn", by="region", drift="signed_up")
    return path


def texts(page, selector):
    return [text.strip() for text in page.locator(selector).all_text_contents()]


def cells(page, rows):
    return page.locator(rows).evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")


def widths(page, selector):
    return page.locator(selector).evaluate_all("bars => bars.map(bar => bar.getBoundingClientRect().width)")


def heights(page, selector):
    """Of a path's points, from 0 at the bottom of its chart to 1 at the top."""
    return (
        1
        - np.array(re.findall(r"[ML][\d.]+ ([\d.]+)", page.locator(selector).get_attribute("d")), float) / 100
    )


def test_the_ranking_has_the_verdicts_and_bars_of_score(visit, full, fixtures):
    scores = wfs.score(fixtures / "customers.csv", target="churn", exclude="region")
    page = visit(full)
    shown = [[row[1], *row[3:5]] for row in cells(page, "#ranking tbody tr")]
    assert shown == scores[["feature", "verdict", "reason"]].to_numpy().tolist()
    bars, gains = np.array(widths(page, "#ranking i")), scores["held_out_gain"].to_numpy()
    assert bars[:-2] / bars[0] == pytest.approx(gains[:-2] / gains[0], abs=0.005)
    assert list(bars[-2:]) == [0, 0]  # The identifier and the constant.


def test_a_name_leads_to_its_bins_and_event_rates(visit, full, customers):
    page = visit(full)
    page.get_by_role("link", name="contract").click()
    events = customers["churn"].eq("yes").groupby(customers["contract"])
    expected = [[name, f"{len(rows):,}", f"{rows.sum()}", f"{rows.mean():.1%}"] for name, rows in events]
    assert [row[:4] for row in cells(page, ":target tbody tr")] == expected
    assert heights(page, ":target .dots") == pytest.approx(events.mean() / events.mean().max(), abs=0.01)
    bars = 100 - np.array(re.findall(r"V([\d.]+)h", page.locator(":target .bars").get_attribute("d")), float)
    assert bars / bars.max() == pytest.approx(events.size() / events.size().max(), abs=0.01)


def test_weighted_rates_say_so(visit, write):
    data = pd.DataFrame({"x": list("aabb"), "y": [1, 0, 1, 0], "w": [1.0, 1.0, 1.0, 7.0]})
    page = visit(write(data, target="y", weight="w"))
    assert [row[3] for row in cells(page, "#bins tr")] == ["Weighted rate", "50.0%", "12.5%"]
    assert heights(page, "#bins .guide") == pytest.approx([0.4])  # 20 % on a scale of 50 %.


def test_labels_are_short_and_in_order_and_a_tiny_bin_leaves_the_scale_alone(visit, write):
    place = np.arange(1_203)
    data = pd.DataFrame({"size": 45 + place / 70.3, "calls": place % 4, "zone": (place % 12).astype(str)})
    data = data.assign(tier=np.where(place < 1_200, place % 2, 9), y=(place % 20 == 0) | (place >= 1_200))
    page = visit(write(data, target="y", categorical="zone"))
    assert texts(page, "[data-name=size] td:first-child")[-10:][:2] == ["<= 46.7", "(46.7, 48.4]"]
    assert texts(page, "article[data-name=calls] td:first-child")[1:3] == ["1", "2"]
    assert texts(page, "article[data-name=zone] td:first-child") == [str(zone) for zone in range(12)]
    assert texts(page, "[data-name=tier] .axis span") == ["10%", "0%"]
    assert page.locator("[data-name=tier] .dots.off").count() == 1


def test_sorting_goes_by_number_both_ways_with_empty_cells_last(visit, full, customers):
    page = visit(full)
    ranking = page.locator("#ranking")
    ranking.get_by_role("button", name="Missing").click()
    assert texts(page, RANKED)[0] == "support_calls"
    ranking.get_by_role("button", name="Column").press("Enter")
    assert texts(page, RANKED) == sorted(customers.columns.drop(["churn", "region"]))
    for descending in (True, False):
        ranking.get_by_role("button", name="Held-out gain").click()
        *gains, identifier, constant = texts(page, "#ranking .plot")
        assert gains == sorted(gains, key=float, reverse=descending)
        assert identifier == constant == ""


def test_filters_apply_to_every_section(visit, full):
    page = visit(full)
    page.get_by_role("searchbox").fill("CHARGE")
    for section in ("ranking", "segments", "drift"):
        assert texts(page, f"#{section} tbody tr:visible th") == ["monthly_charge", "yearly_charge"]
    assert page.locator("#bins article:visible").count() == 2
    page.get_by_role("searchbox").fill("")
    page.get_by_role("button", name="1 suspicious").click()
    page.get_by_role("button", name="2 shifted").click()
    assert texts(page, RANKED) == ["refund_issued", "monthly_charge", "yearly_charge"]
    page.emulate_media(media="print")
    assert texts(page, "#status:visible") == ["Filtered to 3 of 11: suspicious or shifted"]


def test_searching_counts_every_section_and_does_not_scroll(visit, full):
    page = visit(full)
    page.get_by_role("searchbox").click()
    page.evaluate("scrollTo(0, 1500)")
    page.keyboard.type("   ")
    assert page.evaluate("scrollY") == 1500
    page.keyboard.type("region")
    assert texts(page, "#status") == ["Filtered to 1 of 11: “region”"]
    page.goto("about:blank")
    page.go_back()
    page.wait_for_timeout(50)
    assert bool(page.get_by_role("searchbox").input_value()) == bool(texts(page, "#status")[0])


def test_verdicts_sort_by_severity(visit, full):
    page = visit(full)
    page.locator("#ranking").get_by_role("button", name="Verdict").click()
    verdicts = dict.fromkeys(row[3] for row in cells(page, "#ranking tbody tr"))
    assert list(verdicts) == ["suspicious", "useful", "noise", "identifier", "constant"]


def test_a_phone_shows_verdicts_and_holds_names(visit, full):
    page = visit(full, viewport={"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    ends = "cells => Math.max(...cells.map(cell => cell.getBoundingClientRect().right))"
    assert page.locator("#ranking td, #drift .verdict, #bins td").evaluate_all(ends) <= 390
    page.locator("#drift .wide").evaluate("table => table.scrollLeft = 999")
    assert page.locator("#drift tbody th").first.bounding_box()["x"] >= 0


def test_segments_and_drift_show_their_results(visit, full, fixtures):
    page = visit(full)
    scores = wfs.score(fixtures / "customers.csv", target="churn", by="region").dropna(subset="region")
    contract = scores[scores["feature"] == "contract"]
    assert cells(page, "#segments [data-name=contract]")[0][1:] == [
        f"#2 useful {row.held_out_gain:.4f}{row.reason}" for row in contract.itertuples()
    ]
    drift = wfs.drift(fixtures / "customers.csv", by="signed_up", target="churn", features="monthly_charge")
    name, verdict, worst, _, *periods = cells(page, "#drift tbody tr")[0]
    assert (name, verdict, worst[:5]) == ("monthly_charge", "shifted", f"{drift['psi'].max():.3f}")
    assert periods == [
        f"{row.psi:.3f}{row.gini:.3f}" * (row.verdict != "too few rows") for row in drift.itertuples()
    ]
    assert worst[5:] == "May 2026"


def test_no_period_shows_more_than_the_worst_and_no_key_comes_first(visit, write, fixtures):
    page = visit(write(fixtures / "customers.csv", target="churn", drift="signed_up", period="week"))
    rows = cells(page, "#drift tbody tr")
    assert rows[0][0] == "monthly_charge"
    for _, _, worst, _, *periods in rows:
        assert not worst or float(worst[:5]) >= max(float(cell[:5] or 0) for cell in periods)


def test_a_null_segment_is_not_taken_for_a_subtotal(visit, write):
    data = pd.DataFrame({"s": ["a"] * 40 + [None] * 60, "x": list("pq") * 50, "y": [0, 1] * 50})
    page = visit(write(data, target="y", by="s"))
    assert texts(page, "#segments thead .n") == ["s: a40 rows", "s: (missing)60 rows"]


def test_the_worst_period_counts_even_when_it_is_not_among_the_latest(visit, write):
    data = pd.DataFrame({"week": np.repeat(range(20), 200), "x": ["a", "b"] * 2000})
    data.loc[data["week"] == 3, "x"] = "a"
    page = visit(write(data, drift="week"))
    row = cells(page, "#drift tbody tr")[0]
    assert list(heights(page, "#drift .line")) == [week == 3 for week in range(20)]
    psi = 0.5 * np.log(2) + (0.0001 - 0.5) * np.log(0.0001 / 0.5)
    assert row == ["x", "shifted", f"{psi:.3f}3", "", *["0.000"] * 12]


def test_several_classes_and_binned_targets_show_class_shares(visit, write, customers):
    page = visit(write(customers, target="contract", features="churn"))
    shares = pd.crosstab(customers["churn"], customers["contract"], normalize="index")
    assert texts(page, ".legend span") == list(shares)
    stacks = page.locator(".stack i").evaluate_all("bars => bars.map(bar => bar.getAttribute('style'))")
    ends = [[float(end) for end in re.findall(r"([\d.]+)%", stack)] for stack in stacks]
    assert ends == pytest.approx(100 * shares.cumsum(axis=1).to_numpy(), abs=0.06)

    customers = customers.assign(w=1 + customers["tenure"] % 3, loss=customers["tenure"] ** 2 - 900)
    page = visit(write(customers, target="loss", features="contract", weight="w"))
    means = [np.average(rows["loss"], weights=rows["w"]) for _, rows in customers.groupby("contract")]
    assert list(map(float, texts(page, ".mean"))) == pytest.approx(means, rel=0.005)
    assert texts(page, ".legend span")[0].startswith("<= -89")


def test_markup_stays_text(visit, write, tmp_path):
    marks = ["<b>bold</b>", '"><u id=u>', "</script></style></title></pre><!--", "{{ 7 * 7 }} &amp; 'x'"]
    names = [f"{role} {' '.join(marks)}" for role in ("x", "y", "by", "when")]
    random = np.random.default_rng(0)
    data = pd.DataFrame({name: random.choice(marks, 400) for name in names})
    data.to_parquet(source := tmp_path / "<u>&amp;.parquet")
    for classes in (marks, marks[1:3]):
        where = f"""strpos('{" ".join(classes).replace("'", "''")}', "{names[1].replace('"', '""')}") > 0"""
        page = visit(write(source, target=names[1], by=[names[2]], drift=names[3], where=where))
        assert page.locator("u, b:text-is('bold')").count() == 0
        assert page.locator("script").count() == 1
        assert page.title() == "Feature report: <u>&amp;.parquet"
        page.get_by_role("searchbox").fill(names[0])
        assert texts(page, RANKED) == [names[0]]
        assert texts(page, "#bins article:visible td:first-child") == sorted(marks)
        assert "strpos(?" + where[where.index(', "y ') :] in texts(page, "dd")


def test_a_long_list_waits_behind_a_button_but_is_searched_and_printed_whole(visit, write):
    names = [f"x{place}" for place in range(130)]
    data = pd.DataFrame(
        {"feature_name": np.repeat(names, 4), "feature_value": list("aabb") * 130, "y": [0, 1] * 260}
    )
    path = write(data, target="y", long=True)
    page = visit(path)
    last = texts(page, "#ranking tbody th")[-1]
    assert len(texts(page, RANKED)) == 100
    page.emulate_media(media="print")
    assert (len(texts(page, RANKED)), page.locator("#bins article:visible").count()) == (130, 0)
    page.emulate_media(media="screen")
    page.get_by_label("Print the bins of noise too").check()
    page.emulate_media(media="print")
    assert page.locator("#bins article:visible").count() == 130
    page.emulate_media(media="screen")
    page.get_by_role("searchbox").fill(last)
    assert texts(page, RANKED) == [last]
    page.get_by_role("searchbox").fill("")
    page.locator("#ranking").get_by_role("button", name="Show all 130").click()
    page.get_by_role("link", name=last).click()
    assert texts(page, ":target:visible h3") == [f"{last} noise"]
    assert len(texts(visit(path, java_script_enabled=False), RANKED)) == 130


def test_nothing_is_cut_off_on_paper(visit, write, customers):
    data = customers.rename(columns={"tenure": "a_long_name_" * 10}).astype({"signed_up": "datetime64[s]"})
    path = write(data, target="churn", by="region,gender", drift="signed_up", period="week")
    page = visit(path, viewport={"width": 703, "height": 1000})  # A4 less its margins.
    page.locator("summary").first.click()
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 703
    assert min(widths(page, "article:visible")) > 300
    assert not page.get_by_role("searchbox").is_visible()
    assert page.pdf().startswith(b"%PDF")


def test_other_commands_write_a_plain_page_that_sorts(visit, cli, tmp_path):
    bins, path = tmp_path / "bins.json", tmp_path / "applied.html"
    data = pd.DataFrame({"<u>n</u>": [9.0, 100, None, -np.inf], "x": ["<u>a</u>", "b"] * 2, "y": [0, 1] * 2})
    data.to_parquet(tmp_path / "data.parquet")
    wfs.bins(data, target="y", features="x", save_bins=bins)
    assert cli("apply", bins, tmp_path / "data.parquet", "-o", path).returncode == 0
    page = visit(path)
    page.get_by_role("button", name="<u>n</u>").click()
    assert texts(page, "td:first-child") == ["100", "9", "-inf", ""]
    page.get_by_role("searchbox").fill("<u>a")
    assert page.locator("tbody tr:visible").count() == 2
    assert page.locator("u").count() == 0


def test_a_methods_page_stands_alone(visit, cli, fixtures, tmp_path):
    options = [
        "--target",
        "churn",
        "-k",
        "3",
        "--where",
        "customer_id <> 'C00017'",
        "-o",
        tmp_path / "x.html",
    ]
    assert cli("select", "jmi", fixtures / "customers.csv", *options).returncode == 0
    page = visit(tmp_path / "x.html")
    facts = dict(zip(texts(page, "dt"), texts(page, "dd"), strict=True))
    assert page.title() == "JMI: customers.csv"
    assert (facts["target"], facts["k"], facts["where"]) == ("churn", "3", "customer_id <> ?")
    assert "rises down the list" in facts["score"]


def test_a_querys_page_names_its_file(visit, write, fixtures):
    page = visit(write(fixtures / "players.csv", target="churned", query="SELECT * FROM source"))
    assert page.title() == "Feature report: a query on players.csv"


def test_a_shortlists_page_opens_with_the_decision(visit, customers, tmp_path):
    data = customers.rename(columns={"tenure": "<u>tenure</u>", "monthly_charge": "<u>charge</u>"})
    found = wfs.shortlist(data, target="churn", where="customer_id <> 'C00017'", output=tmp_path / "s.html")
    page, chosen = visit(tmp_path / "s.html"), found[found["selected"]]
    sections = page.locator("section").evaluate_all("all => all.map(one => one.id)")
    assert sections[:5] == ["decision", "kept", "bins", "overlap", "dropped"]
    assert texts(page, ".tiles b")[0] == f"{found.attrs['summary']['skill_kept']:.3f}"
    assert np.corrcoef(heights(page, ".curve .line"), chosen["skill"])[0, 1] > 0.9999
    assert texts(page, "#bins h3") == list(chosen["feature"])
    assert sorted(cells(page, "#dropped tr")) == sorted(
        found.drop(chosen.index)[["feature", "reason"]].values.tolist()
    )
    assert page.locator("u").count() == 0 and not re.search(r"C\d{5}", page.content())


def test_a_notebook_shows_the_report_and_a_results_notes(visit, customers, tmp_path):
    scores = wfs.score(customers.rename(columns={"churn": "<u>y</u>"}), target="<u>y</u>")
    cells_shown = scores._repr_html_() + wfs.report(customers, target="churn")._repr_html_()
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{cells_shown}", encoding="utf-8")
    page = visit(tmp_path / "notebook.html")
    assert texts(page, "p") == ["3,000 rows. Target '<u>y</u>': the event is 'yes' (25.2%)."]
    report = page.frame_locator("iframe")
    report.get_by_role("link", name="contract").click()
    report.get_by_role("searchbox").fill("tenure")
    assert report.locator(RANKED).all_text_contents() == ["tenure"]
    assert type(scores) is pd.DataFrame and "3,000 rows" not in scores.head()._repr_html_()

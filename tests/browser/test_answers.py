from playwright.sync_api import expect

from tests.browser.steps import panel, submit

HISTOGRAM = "# Histogram\n000001 000000\n000002 000900\n000003 000099\n000040 000001\n# Total: 000001000\n"


def test_an_experiment_shows_its_checks_plots_and_medians(page, client):
    check = {"name": "small", "metric": "size", "at_most": "1.5 kB", "reference": {"value": "1 kB", "label": "Table 2"}}
    plots = [{"kind": "bars", "metric": "size", "title": "Sizes"}]
    keys = {"params": {"n": [1, 2]}, "repeat": 5, "checks": [check], "plots": plots}
    experiment = submit(client, 'probe metric size "$n" kB', **keys).wait()
    page.goto(f"/experiments/{experiment.id}")
    expect(page.get_by_text("checks failed")).to_be_visible()
    expect(panel(page, "Checks").get_by_role("row").last).to_contain_text("≤ 1.500 kB1.000 kBTable 2measured")
    expect(panel(page, "Medians").get_by_role("row").last).to_contain_text("2.000 kB to 2.000 kB")
    expect(panel(page, "Plots").get_by_role("img", name="Sizes")).not_to_have_js_property("naturalWidth", 0)

    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Report").click()
    assert "Table 2" in download.value.path().read_text()


def test_an_imported_histogram_has_no_time_axis(page, client, tmp_path):
    (path := tmp_path / "cyclictest.txt").write_text(HISTOGRAM)
    experiment = client.import_files(path)
    page.goto(f"/experiments/{experiment.id}")
    expect(panel(page, "Plots").get_by_role("img", name="Tail of latency")).to_be_visible()
    panel(page, "Runs").get_by_role("link").click()
    expect(page.get_by_text("Imported from cyclictest.txt")).to_be_visible()
    expect(panel(page, "Traces")).to_contain_text("only histograms")
    expect(panel(page, "Trace summaries")).to_contain_text("latency (histogram)measured1,000––")

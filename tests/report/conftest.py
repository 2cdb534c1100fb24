import shutil
from importlib.util import find_spec

import pytest

import warehouse_fs as wfs
from tests.conftest import need

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need("Chromium and playwright", program and find_spec("playwright"))
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page asks for another one, raises an error or opens a dialog."""
    troubles, pages = [], []

    def open_page(path, **settings):
        page = browser.new_page(offline=True, **settings)
        page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda trouble: troubles.append(trouble))
        page.goto(path.as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not troubles


@pytest.fixture
def write(tmp_path):
    def write_report(source, table=None, **options):
        wfs.report(source, table, output=tmp_path / "report.html", **options)
        return tmp_path / "report.html"

    return write_report

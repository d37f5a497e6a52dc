import os

import pytest
from hypothesis import settings
from support.browser import chromium, find_chromium

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("privileged") and not os.environ.get("LINKLAB_PRIVILEGED_TESTS"):
        pytest.skip(
            "needs root, and makes and removes Unix users: run `sudo .ci/run` on a spare machine"
        )
    if item.get_closest_marker("browser") and not find_chromium():
        pytest.skip("needs a browser: install Chromium, or set LINKLAB_CHROMIUM to its path")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skipped test fails: {report.longrepr}"
    return report


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running

import os
from pathlib import Path

import pytest
from hypothesis import settings
from streamlit.testing.v1 import AppTest

from fusion_core.shipped import APP_FOLDER
from fusion_core.threads import use_one_thread

pytest_plugins = ["tests.browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure():
    use_one_thread()


def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "shared"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Interrupted runs leave their work in the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of public speech and scores, beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "speech").is_dir():
        pytest.skip("needs the public speech and scores in ../shared")
    return folder


@pytest.fixture
def shown():
    """`shown(page, settings)` runs a page with no browser, and gives all that its live elements were sent."""

    def run(page, link):
        app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=60).switch_page(f"pages/{page}.py")
        app.query_params.update(link)
        assert not app.run().exception
        # The last element only says how long the run took.
        return [element.proto.json for element in app.get("bidi_component")[:-1]]

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FUSION_LAB_NO_SKIPS"):
        report.outcome = "failed"
    return report

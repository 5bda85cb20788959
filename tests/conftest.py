import os
import shutil
import uuid

import pytest
from hypothesis import settings

from tests import emulator
from tests.support import require

# Without these, Google's libraries look for a cloud metadata server. Nothing listens on port 9.
os.environ.update(NO_GCE_CHECK="true", FIRESTORE_EMULATOR_HOST="127.0.0.1:9")
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def emulator_host():
    require(emulator.find_jar(), emulator.HOW_TO_GET_IT)
    with emulator.running() as host:
        yield host


@pytest.fixture
def database(emulator_host, monkeypatch):
    """An empty project on the emulator."""
    monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", emulator_host)
    return emulator.Database(emulator_host, f"test-{uuid.uuid4().hex[:12]}")


@pytest.fixture(scope="module")  # Playwright keeps an event loop running, which would trouble later tests
def browser():
    """Headless Chromium, through Playwright. It can resolve no name, so it reaches loopback addresses only."""
    from playwright.sync_api import sync_playwright

    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    path = require(found, "The browser tests need Chromium on PATH: apt-get install chromium")
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*, EXCLUDE localhost", "--disable-quic"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=offline)
        yield chromium
        chromium.close()

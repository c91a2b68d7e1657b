import pytest

from tests.browser.lab import jupyterlab


@pytest.fixture(scope="session")
def lab():
    with jupyterlab() as running:
        yield running

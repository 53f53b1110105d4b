import pytest

from tests.fakes.platforms import settings_for
from tests.fakes.process import free_port
from tests.fakes.server import serving


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
def serve(port, toolkit):
    """`async with serve(driver)` runs Meno for a fake that outlives it, as across a restart."""
    return lambda driver, **changes: serving(settings_for(driver, **changes), toolkit, port)

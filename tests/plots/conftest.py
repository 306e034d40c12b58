import pytest

import rmodels


@pytest.fixture(autouse=True)
def _no_figures():
    rmodels.graphics_off()
    yield
    rmodels.graphics_off()

import pytest

from tests.memory.ruled import with_rules


@pytest.fixture
def ruled(web):
    return with_rules(web)

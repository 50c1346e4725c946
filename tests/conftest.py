"""What is slow to start is started once, and only when a test asks for it."""

import pytest

from tests import servers


@pytest.fixture(scope="session")
def new_sqlite(tmp_path_factory):
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('sqlite') / 'test.db'}"


@pytest.fixture(scope="session")
def new_postgres():
    with servers.postgres() as new_database:
        yield new_database


@pytest.fixture(scope="session")
def new_mysql():
    with servers.mysql() as new_database:
        yield new_database


@pytest.fixture(scope="session", params=["sqlite", "postgres", "mysql"])
def new_database(request):
    """A function that returns the URL of a fresh, empty database."""
    return request.getfixturevalue(f"new_{request.param}")


@pytest.fixture(scope="session")
def redis_url():
    with servers.redis() as url:
        yield url


@pytest.fixture(scope="session")
def encoder():
    from models.encoder import Encoder, prepare
    from models.settings import ModelSettings

    prepare(ModelSettings())
    return Encoder(ModelSettings())


@pytest.fixture(scope="session")
def tagger():
    from models.settings import ModelSettings
    from models.taggers.engines import load_tagger, prepare

    prepare(ModelSettings())
    return load_tagger(ModelSettings())


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One real `mnemoray up` for all the tests. Each keeps to a tenant of its own: see `api`."""
    from tests.service import Service

    folder = tmp_path_factory.mktemp("service")
    (folder / "models").mkdir()
    (folder / "models" / "__init__.py").write_text("raise ImportError('the working folder hides the real package')")
    with Service(folder) as running:
        yield running


@pytest.fixture
def api(service):
    """An httpx client of the shared service, as the admin of a fresh tenant."""
    with service.new_tenant() as client:
        yield client

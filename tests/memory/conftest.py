import pytest

from tests.app import App


@pytest.fixture(scope="session")
def shared_app(encoder, tagger, tmp_path_factory):
    app = App(encoder, tagger, data_dir=tmp_path_factory.mktemp("shared"))
    yield app
    app.engine.close()


@pytest.fixture
def web(shared_app):
    """The admin of a fresh tenant, in this process."""
    return shared_app.tenant()


@pytest.fixture
def new_app(encoder, tagger, tmp_path):
    """For a test that moves the clock, takes a model down or needs other settings."""
    apps = []

    def make(**settings):
        apps.append(App(encoder, tagger, **{"data_dir": tmp_path / "data", **settings}))
        return apps[-1]

    yield make
    for app in apps:
        app.engine.close()


@pytest.fixture
def app(new_app):
    return new_app()

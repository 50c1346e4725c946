import pytest

from models.settings import ModelSettings
from models.taggers.tuned import Taggers
from tests.app import App


@pytest.fixture
def app(encoder, tagger, tmp_path):
    app = App(encoder, Taggers(ModelSettings(), tagger), data_dir=tmp_path / "data")
    yield app
    app.engine.close()


@pytest.fixture
def web(app):
    return app.admin

"""The ports over Serve handles, with a handle that a test can silence. benchmarks.faults kills the real ones."""

import asyncio
import threading
from types import SimpleNamespace

import pytest

from deployments.handles import RemotePredictor
from memory.errors import UnavailableError
from tests.servers import wait_until


@pytest.fixture
def loop():
    loop = asyncio.new_event_loop()
    (thread := threading.Thread(target=loop.run_forever)).start()
    yield loop
    loop.call_soon_threadsafe(loop.stop)
    thread.join()


def calls_that_reach(loop, failure):
    """Makes twenty calls that fail so, and then waits for the mended model to be asked again."""
    reached = []

    async def remote(question):
        reached.append(question)
        if question == "failing":
            raise failure
        return "a forecast"

    def answer(question):
        try:
            return predictor.predict(question)
        except UnavailableError:
            return None

    handle = SimpleNamespace(deployment_name="Predictor", predict=SimpleNamespace(remote=remote))
    predictor = RemotePredictor(handle, loop, timeout_s=5)
    assert not any(answer("failing") for _ in range(20))
    wait_until(lambda: answer("mended"), 10)
    assert answer("mended") == "a forecast"
    return reached.count("failing")


def test_a_model_that_does_not_answer_is_left_alone_until_it_does(loop):
    assert calls_that_reach(loop, TimeoutError()) < 10


def test_a_model_that_fails_one_request_is_still_asked_the_next(loop):
    assert calls_that_reach(loop, UnavailableError("The model failed.")) == 20

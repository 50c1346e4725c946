"""The model deployments as plain classes, and the blocking ports in front of them."""

import asyncio
from types import SimpleNamespace

import pytest

from cluster.settings import Settings
from deployments.encoder import Encoder
from deployments.handles import SLICE_ITEMS, RemoteEncoder, slices
from deployments.model_thread import ModelThread
from deployments.near_encoder import nearer
from memory.errors import UnavailableError
from mnemoray.wire.inference import Turn
from models.settings import ModelSettings
from tests.app import Switchable


def ask(call, timeout_s=60, **methods):
    """Calls a RemoteEncoder from a thread, over a handle with these methods."""
    handle = SimpleNamespace(deployment_name="Encoder", **{k: SimpleNamespace(remote=v) for k, v in methods.items()})

    async def main():
        return await asyncio.to_thread(call, RemoteEncoder(handle, asyncio.get_running_loop(), timeout_s))

    return asyncio.run(main())


def test_slices_keep_every_text_whole_and_in_order():
    texts = ["short"] * 40 + ["long " * 2000, "", "last"]
    parts = list(slices(texts))
    assert [text for part in parts for text in part] == texts
    assert [len(part) for part in parts] == [SLICE_ITEMS, 40 - SLICE_ITEMS, 1, 2]


def test_a_session_sent_in_slices_is_cut_into_the_same_units(encoder):
    turns = [Turn("user", text) for text in ["Book a flight to Rome.", "我的猫生病了，怎么办？"] * 20]
    remote = ask(lambda port: port.segment(turns, b""), segment=Encoder(ModelSettings()).segment)
    assert remote.starts == encoder.segment(turns, b"").starts and any(remote.starts)


def test_requests_run_together_get_their_own_results():
    batches = []

    def shout(texts):
        batches.append(texts)
        return [text.upper() for text in texts]

    assert asyncio.run(ModelThread().run_together(shout, [["a", "b"], [], ["c"]])) == [["A", "B"], [], ["C"]]
    assert batches == [["a", "b", "c"]]


def test_a_model_that_never_answers_is_unavailable():
    with pytest.raises(UnavailableError, match="Encoder"):
        ask(lambda port: port.encode(["hello"]), timeout_s=0.01, encode=lambda _: asyncio.Event().wait())


def test_a_models_error_does_not_carry_its_input(caplog, monkeypatch):
    monkeypatch.setattr("deployments.failures.logger.propagate", True)
    text = "my private words"
    with pytest.raises(UnavailableError) as failure:
        asyncio.run(ModelThread().run(lambda: int(text)))
    assert failure.value.__context__ is None
    assert "ValueError" in caplog.text and text not in caplog.text + str(failure.value)


def test_a_lone_gateway_encodes_short_queries_itself_and_leaves_the_rest_to_the_encoder(encoder):
    far = Switchable(encoder)
    near, far.down = nearer(far, Settings()), True
    assert near.encode(["我住在哪里"], query=True) == encoder.encode(["我住在哪里"], query=True)
    for texts, query in (["a statement"], False), (["a long query " * 100], True):
        with pytest.raises(UnavailableError):
            near.encode(texts, query=query)
    assert nearer(far, Settings(redis_url="redis://127.0.0.1")) is far
    assert nearer(far, Settings(encoder_model="another")) is far

"""The read path of a prediction: the person's activity -> the tenant's model, or else counts -> the top 3."""

from contextlib import suppress
from heapq import nlargest
from zoneinfo import ZoneInfo

from memory.access.caller import Caller
from memory.behaviour.switches import switches
from memory.clock import in_utc
from memory.engine import Engine
from memory.errors import UnavailableError
from memory.learning.registry import serving
from memory.prediction.activity import activity_of, local_min, require_reader, zoned_events
from memory.prediction.counts import counted_chances
from mnemoray.wire.activity import HISTORY, Question
from mnemoray.wire.prediction import LikelyIntent, Predict, Prediction

TOP = 3


def predict(engine: Engine, caller: Caller, request: Predict) -> Prediction:
    require_reader(caller)
    user = engine.users.find(caller, request.user_id)
    with engine.users.read(user) as snapshot:
        allowed = switches(snapshot).inference
        at = in_utc(request.at, snapshot.zone(request.timezone)) if request.at else engine.clock()
    if not (user and allowed and (events := zoned_events(engine, user, at, HISTORY))):
        return Prediction(intents=[])
    activity, names = activity_of(engine, user, events, at)
    zone = ZoneInfo(request.timezone) if request.timezone else events[-1].local.tzinfo
    moment = at.timestamp(), local_min(at.astimezone(zone))
    with suppress(UnavailableError):
        weights = serving(engine, user.tenant, "predictor")
        if weights and engine.predictor and (found := engine.predictor.predict(Question(weights, activity, *moment))):
            names |= {key: open_label(engine, key, found.labels[key]) for key in found.labels.keys() - names.keys()}
            return Prediction(intents=_top(found.chances, names), model=weights.name)
    chances = counted_chances(activity.events, *moment)
    return Prediction(intents=_top(chances, names), model="counts", degraded=["predictor"])


def seal_label(engine: Engine, digest: str, intent: str) -> str:
    return engine.keyring.root.seal(intent.encode(), f"intent {digest}").hex()


def open_label(engine: Engine, digest: str, sealed: str) -> str:
    return engine.keyring.root.open(bytes.fromhex(sealed), f"intent {digest}").decode()


def _top(chances: dict[str, float], names: dict[str, str]) -> list[LikelyIntent]:
    best = nlargest(TOP, chances, key=chances.__getitem__)
    # Rounded down, so that the three never add up to more than 1.
    return [LikelyIntent(intent=names[key], confidence=int(chances[key] * 10_000) / 10_000) for key in best]

"""The real HTTP application on real stores and models, in this process and without Ray."""

import secrets
from datetime import timedelta

from fastapi.testclient import TestClient

from deployments.app import build_app
from memory.clock import utc_now
from memory.engine import Engine
from memory.errors import UnavailableError
from memory.opening import prepare
from memory.settings import MemorySettings
from memory.upkeep.schedule import all_jobs, run_if_due
from models.predictor.serving import Predictor

ADMIN_KEY = "an admin key for tests"


class MovableClock:
    def __init__(self):
        self.offset = timedelta()

    def __call__(self):
        return utc_now() + self.offset

    def advance(self, **delta):
        self.offset += timedelta(**delta)


class Switchable:
    """A real model that a test can take down."""

    def __init__(self, model):
        self.model, self.down = model, False

    def __getattr__(self, name):
        if self.down:

            def fail(*_, **__):
                raise UnavailableError("The model is down.")

            return fail
        return getattr(self.model, name)


class Api(TestClient):
    """A client with one key. `call` expects success and returns the JSON."""

    def call(self, method, path, body=None, **params):
        response = self.request(method, path, json=body, params=params or None)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def with_key(self, **fields):
        return Api(self.app, headers={"Authorization": f"Bearer {self.call('POST', '/v1/keys', fields)['key']}"})

    def say(self, *messages, user="ana", **fields):
        messages = [{"role": "user", "content": m} if isinstance(m, str) else m for m in messages]
        return self.call("POST", "/v1/remember", {"user_id": user, "messages": messages, **fields})

    def add(self, *memories, user="ana"):
        memories = [{"text": m} if isinstance(m, str) else m for m in memories]
        return self.call("POST", "/v1/memories", {"user_id": user, "memories": memories})["memories"]

    def memories(self, user="ana", **params):
        return self.call("GET", "/v1/memories", user_id=user, limit=1000, **params)["memories"]

    def values(self, slot, user="ana", **params):
        return [memory["value"] for memory in self.memories(user, **params) if memory["slot"] == slot]

    def recall(self, query, user="ana", **fields):
        return self.call("POST", "/v1/recall", {"user_id": user, "query": query, **fields})["memories"]

    def context(self, user="ana", **fields):
        return self.call("POST", "/v1/context", {"user_id": user, **fields})


class App:
    """One replica. `replica()` gives another on the same stores, which is also how a test restarts it."""

    def __init__(self, encoder, tagger, clock=None, **settings):
        self._arguments = encoder, tagger
        self._settings = {"api_key": ADMIN_KEY, **settings}
        self.settings = MemorySettings(**self._settings)
        self.clock = clock or MovableClock()
        self.encoder, self.tagger = Switchable(encoder), Switchable(tagger)
        self.predictor = Switchable(Predictor())
        prepare(self.settings, "the test's encoder")
        self.engine = Engine(self.settings, self.encoder, self.tagger, self.clock, self.predictor)
        self.admin = Api(build_app(self.engine), headers={"Authorization": f"Bearer {ADMIN_KEY}"})

    def tenant(self):
        key = self.admin.call("POST", "/v1/tenants", {"name": secrets.token_hex(6)})["key"]
        return Api(self.admin.app, headers={"Authorization": f"Bearer {key}"})

    def replica(self):
        return App(*self._arguments, self.clock, **self._settings)

    def run_job(self, name):
        """As the Keeper would, at the clock's time."""
        (job,) = [job for job in all_jobs() if job.name == name]
        return run_if_due(self.engine, job)

from datetime import timedelta

import pytest

from memory.clock import utc_now


class Browser:
    def __init__(self, web, token=None, **fingerprint):
        self.web, self.token, self.fingerprint = web, token, fingerprint
        self.first = self.visit()
        self.token, self.id = self.first["visitor_token"], self.first["user_id"]

    def post(self, path, **fields):
        return self.web.call("POST", path, {"visitor_token": self.token, **fields})

    def visit(self):
        return self.post("/v1/visitors", fingerprint=self.fingerprint)

    def browse(self, pages, hour=20, intent="browse"):
        day = utc_now().replace(hour=hour) - timedelta(days=1)
        events = [{"intent": intent, "timestamp": day.isoformat(), "page": f"/{page}"} for page in pages]
        self.web.call("POST", "/v1/events", {"user_id": self.id, "events": events})
        return self

    def verify(self, identifier):
        return self.post("/v1/devices/verify", identifier=identifier)["shared_user_id"]

    def affinity(self, other):
        return self.post("/v1/devices/affinity", other_token=other.token)["score"]

    def sign_in(self, user="ana"):
        return self.post("/v1/visitors/merge", user_id=user)


@pytest.fixture
def browser():
    return Browser

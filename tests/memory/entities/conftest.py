import pytest


class Things:
    """The entity routes, for one key."""

    def __init__(self, web):
        self.web = web

    def put(self, type, id, *aliases, user="ana", domain=None, updated_at=None, **state):
        fields = {"aliases": list(aliases) or None, "domain": domain, "updated_at": updated_at}
        entity = {"type": type, "id": id, "state": state, **fields}
        return self.web.call("POST", "/v1/entities", {"user_id": user, "entities": [entity]})["entities"][0]

    def all(self, user="ana", **params):
        return self.web.call("GET", "/v1/entities", user_id=user, **params)["entities"]

    def states(self, user="ana"):
        return {entity["id"]: entity["state"] for entity in self.all(user, limit=1000)}

    def delete(self, type, id, user="ana"):
        self.web.call("DELETE", "/v1/entity", user_id=user, type=type, id=id)

    def resolve(self, text, user="ana"):
        return self.web.call("POST", "/v1/resolve", {"user_id": user, "text": text})

    def meant(self, text, user="ana"):
        return (self.resolve(text, user)["entity"] or {}).get("id")

    def anchors(self, **params):
        return [memory for memory in self.web.memories(**params) if memory["kind"] == "anchor"]


@pytest.fixture
def things(web):
    return Things(web)


@pytest.fixture
def things_of():
    return Things

import base64
import json
from datetime import UTC, datetime, timedelta

import pytest
from joserfc import jwk, jws, jwt

from memory.grants.tokens import encrypt
from mnemoray import errors, sharing
from mnemoray.wire.grants import GRANT_TYPE, EncryptedAnswer
from tests.app import Api

HEALTH, STUDY = "My doctor prescribed insulin for my diabetes.", "I am revising calculus for my university exam."


class Agent:
    def __init__(self, web, domain, user="ana"):
        made = web.call("POST", "/v1/keys", {"domains": [domain], "user_id": user})
        self.id, self.key = made["id"], sharing.new_key()
        self.web = Api(web.app, headers={"Authorization": f"Bearer {made['key']}"})

    def ask(self, grant, **fields):
        return self.web.post(f"/v1/grants/{grant['id']}/recall", json={"query": "doctor exam", **fields})

    def read(self, grant, **fields):
        answer = EncryptedAnswer(**self.ask(grant, **fields).json())
        return {memory.text for memory in sharing.open_answer(self.key, answer).memories}


class Person:
    def __init__(self, web, device=None):
        self.web, self.device, self.finance = web, device or sharing.new_key(), Agent(web, "finance")
        added = web.add(HEALTH, STUDY)
        assert added[0]["domain"] == "health" != added[-1]["domain"]
        self.memory_id = added[0]["id"]
        self.signer = web.call("POST", "/v1/signers", self.public())

    def public(self):
        return {"user_id": "ana", "public_key": sharing.public_key(self.device).jwk()}

    def token(self, device=None, user="ana", **changed):
        terms = {
            "agent": self.finance.id,
            "agent_key": sharing.public_key(self.finance.key),
            "domains": ["health"],
            "expires_at": datetime.now(UTC) + timedelta(hours=1),
        }
        return sharing.sign_grant(device or self.device, user, **terms | changed)

    def lodge(self, token):
        return self.finance.web.post("/v1/grants", json={"user_id": "ana", "token": token})

    def grant(self):
        return self.lodge(self.token()).json()

    def statuses(self):
        return [grant["status"] for grant in self.web.call("GET", "/v1/grants", user_id="ana")["grants"]]


@pytest.fixture
def ana(web):
    return Person(web)


def test_an_agent_reads_the_granted_domain_and_no_other_and_only_it_can_decrypt(ana):
    grant = ana.grant()
    assert ana.finance.web.recall("doctor exam") == []
    assert ana.finance.read(grant) == {HEALTH}
    assert ana.finance.read(grant, filters={"domain": ["study", "general"]}) == set()
    assert ana.finance.ask(grant, reveal=True).status_code == 422
    answer = ana.finance.ask(grant)
    assert "insulin" not in answer.text
    with pytest.raises(errors.InvalidError):
        sharing.open_answer(sharing.new_key(), EncryptedAnswer(**answer.json()))


def test_edwards_keys_work_and_a_long_answer_opens(web):
    ana = Person(web, jwk.OKPKey.generate_key("Ed25519").as_dict(private=True))
    ana.finance.key = jwk.OKPKey.generate_key("X25519").as_dict(private=True)
    assert ana.finance.read(ana.grant()) == {HEALTH}
    long = json.dumps({"memories": [], "degraded": ["x" * 200_000]}).encode()
    answer = EncryptedAnswer(jwe=encrypt(long, sharing.public_key(ana.finance.key)))
    assert sharing.open_answer(ana.finance.key, answer).degraded == ["x" * 200_000]


def test_nobody_but_the_named_agent_uses_a_grant_or_sees_it(shared_app, ana):
    grant, study = ana.grant(), Agent(ana.web, "study")
    assert study.ask(grant).status_code == Agent(shared_app.tenant(), "finance").ask(grant).status_code == 404
    assert study.web.delete(f"/v1/grants/{grant['id']}").status_code == 404
    assert study.web.call("GET", "/v1/grants", user_id="ana")["grants"] == []
    assert ana.web.post(f"/v1/grants/{grant['id']}/recall", json={"query": "doctor"}).status_code == 403


def test_an_agent_cannot_grant_itself(ana):
    own = ana.finance.key
    body = {"user_id": "ana", "public_key": sharing.public_key(own).jwk()}
    assert ana.finance.web.post("/v1/signers", json=body).status_code == 403
    header, payload, signature = (genuine := ana.token()).split(".")
    claims, kid = json.loads(jws.extract_compact(genuine.encode()).payload), ana.signer["thumbprint"]
    named = {"typ": GRANT_TYPE, "kid": kid}

    def encoded(part):
        return base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")

    forgeries = [
        ana.token(device=own),
        ana.token(user="bob"),
        ana.token(agent="somebody else"),
        f"{header}.{encoded(claims | {'scope': ['study']})}.{signature}",
        f"{encoded(named | {'alg': 'none'})}.{payload}.AA",
        f"{encoded([1])}.{payload}.{signature}",
        f"{encoded(named | {'alg': 'ES256', 'kid': []})}.{payload}.{signature}",
        jwt.encode(named | {"alg": "ES256", "jwk": body["public_key"]}, claims, jwk.import_key(own)),
        jwt.encode(named | {"alg": "HS256"}, claims, jwk.OctKey.import_key(ana.device["x"])),
        jwt.encode({"alg": "ES256", "kid": kid}, claims, jwk.import_key(ana.device)),
        "a.b.c",
    ]
    assert [ana.lodge(token).status_code for token in forgeries] == [403] * len(forgeries)
    assert ana.statuses() == []


def test_unusable_keys_and_terms_are_refused(ana):
    public = sharing.public_key(ana.device).jwk()
    for key in (ana.device, public | {"y": public["x"]}, public | {"kty": "OKP"}):
        assert ana.web.post("/v1/signers", json={"user_id": "ana", "public_key": key}).status_code == 422
    bad_terms = [
        {"domains": []},
        {"domains": ["unsorted"]},
        {"expires_at": datetime.now(UTC) + timedelta(days=400)},
        {"agent_key": sharing.public_key(jwk.OKPKey.generate_key("Ed25519").as_dict())},
    ]
    assert [ana.lodge(ana.token(**terms)).status_code for terms in bad_terms] == [422] * 4


def test_each_use_is_audited_and_a_revoked_grant_cannot_be_lodged_again(ana):
    grant = ana.lodge(token := ana.token()).json()
    assert ana.lodge(token).json()["id"] == grant["id"]
    ana.finance.read(grant)
    for _ in range(2):
        ana.web.call("DELETE", f"/v1/grants/{grant['id']}")
    assert ana.finance.ask(grant).status_code == ana.lodge(token).status_code == 403
    assert ana.statuses() == ["revoked"]
    uses = ana.web.call("GET", f"/v1/grants/{grant['id']}/uses")["uses"]
    assert [use["action"] for use in uses] == ["granted", "used", "revoked", "refused"]
    shared = ana.web.call("GET", f"/v1/memories/{ana.memory_id}/history")["history"][-1]
    assert (shared["action"], shared["key_id"], uses[1]["key_id"]) == ("shared", ana.finance.id, ana.finance.id)


def test_revoking_a_lost_device_ends_its_grants(ana):
    grant = ana.grant()
    ana.web.call("DELETE", f"/v1/signers/{ana.signer['id']}")
    assert ana.finance.ask(grant).status_code == ana.lodge(ana.token()).status_code == 403
    assert ana.web.post("/v1/signers", json=ana.public()).status_code == 409
    assert ana.web.call("GET", "/v1/signers", user_id="ana")["signers"][0]["revoked_at"]


def test_a_grant_ends_at_its_expiry_and_a_restore_undoes_no_revocation(new_app, new_database, tmp_path):
    app = new_app(database_url=new_database(), backup_dir=tmp_path / "backups")
    ana = Person(app.admin)
    revoked, kept = ana.grant(), ana.grant()
    backup = app.admin.call("POST", "/v1/backups")
    app.admin.call("DELETE", f"/v1/grants/{revoked['id']}")
    app.admin.call("POST", f"/v1/backups/{backup['id']}/restore")
    assert ana.finance.ask(revoked).status_code == 403 and ana.finance.read(kept) == {HEALTH}
    app.clock.advance(hours=1)
    assert ana.finance.ask(kept).status_code == 403
    assert ana.statuses() == ["revoked", "expired"]

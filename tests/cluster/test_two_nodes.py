"""One real cluster of two nodes, with TLS between them, PostgreSQL and Redis. The worker declares a GPU."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest
import trustme

from benchmarks.nodes import TwoNodes
from memory.access.keys import REVOCATION_DELAY_S
from memory.policy.tenants import REFRESH_S
from tests.servers import wait_until

SCALED = ("Gateway", "Encoder")
EAGER = {
    "min_replicas": 1,
    "max_replicas": 2,
    "target_ongoing_requests": 0.05,
    "look_back_period_s": 3,
    "upscale_delay_s": 0,
    "downscale_delay_s": 3,
}
QUICK_METRICS = {f"RAY_SERVE_{source}_AUTOSCALING_METRIC_PUSH_INTERVAL_S": "0.5" for source in ("REPLICA", "HANDLE")}
RULE = "rules: [{name: totem, pattern: 'totem (?P<value>\\w+)', action: assert, target: pet, confidence: 0.9}]"


def scale_eagerly(application):
    application["args"]["gateway_autoscaling"] = EAGER
    next(options for options in application["deployments"] if options["name"] == "Encoder")["autoscaling_config"] = (
        EAGER
    )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, new_postgres, redis_url):
    folder, ca = tmp_path_factory.mktemp("nodes"), trustme.CA()
    ca.cert_pem.write_to_path(folder / "ca.pem")
    ca.issue_cert("127.0.0.1", "localhost").private_key_and_cert_chain_pem.write_to_path(folder / "node.pem")
    # Relative, as an operator would give them: each node is started in a folder below this one.
    tls = {"RAY_USE_TLS": "1", "RAY_TLS_CA_CERT": "../ca.pem"}
    tls |= dict.fromkeys(["RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY"], "../node.pem")
    stores = {"database_url": new_postgres(), "keys_url": new_postgres(), "redis_url": redis_url}
    with TwoNodes(folder, tls | QUICK_METRICS, **stores) as nodes:
        nodes.deploy(scale_eagerly)
        yield nodes
        started = [*family(nodes.head), *family(nodes.worker)]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(started, timeout=2)[1])
    assert not nodes.head.instance.folder.exists() and not nodes.worker.instance.folder.exists()


def family(node):
    return psutil.Process(node.process.pid).children(recursive=True)


def wait_for_replicas(cluster, count):
    wait_until(lambda: all(len(cluster.replicas(name)) == count for name in SCALED), 180, every_s=0.5)


@contextmanager
def under_load(cluster):
    done = threading.Event()
    with cluster.new_tenant() as api, ThreadPoolExecutor(1) as thread:

        def load():
            while not done.is_set():
                api.post("/v1/recall", json={"user_id": "ana", "query": "Where do I live?"}).raise_for_status()

        say(api, "I live in Porto.")
        running = thread.submit(load)
        try:
            wait_for_replicas(cluster, 2)
            yield
        finally:
            done.set()
        running.result()


def say(api, text, **fields):
    body = {"user_id": "ana", "messages": [{"role": "user", "content": text}], **fields}
    return api.post("/v1/remember", json=body).raise_for_status()


def from_both(send):
    """Every answer until each Gateway replica has given one."""
    answers = []
    wait_until(lambda: answers.append(send()) or len({answer.headers["X-Replica"] for answer in answers}) == 2, 60, 0)
    return answers


@pytest.fixture(scope="class")
def scaled_up(cluster):
    with under_load(cluster):
        yield


@pytest.mark.usefixtures("scaled_up")
class TestTwoGateways:
    @pytest.fixture
    def api(self, cluster):
        with cluster.new_tenant() as client:
            yield client

    def test_models_with_a_gpu_share_are_on_the_gpu_node_and_the_rest_are_not(self, cluster):
        for node, names in [
            (cluster.worker, ["Encoder", "Tagger"]),
            (cluster.head, ["Gateway", "Keeper", "Predictor"]),
        ]:
            pids = {process.pid for process in family(node)}
            for name in names:
                assert {replica["pid"] in pids for replica in cluster.replicas(name)} == {True}, name

    def test_a_write_and_a_delete_are_seen_at_once_through_every_replica(self, api):
        def prompts():
            return [a.json()["prompt"] for a in from_both(lambda: api.post("/v1/context", json={"user_id": "ana"}))]

        say(api, "My name is Ana.")
        assert all("Ana" in prompt for prompt in prompts())  # each now has her in its cache
        (allergy,) = say(api, "I am allergic to peanuts.").json()["memories"]
        assert all("peanuts" in prompt for prompt in prompts())
        api.delete(f"/v1/memories/{allergy['id']}").raise_for_status()
        assert all("Ana" in prompt and "peanuts" not in prompt for prompt in prompts())

    def test_a_session_is_shared(self, api):
        say(api, "Which gate is it, B17?", session_id="chat")
        answers = from_both(lambda: api.post("/v1/context", json={"user_id": "ana", "session_id": "chat"}))
        assert all("B17" in answer.json()["prompt"] for answer in answers)

    def test_a_revoked_key_is_refused_by_every_replica(self, cluster, api):
        key = api.post("/v1/keys", json={}).json()
        with cluster.http(key["key"]) as agent:
            assert {answer.status_code for answer in from_both(lambda: agent.get("/v1/me"))} == {200}
            api.delete(f"/v1/keys/{key['id']}").raise_for_status()
            time.sleep(REVOCATION_DELAY_S)
            assert {answer.status_code for answer in from_both(lambda: agent.get("/v1/me"))} == {401}

    def test_a_new_rule_reaches_every_replica(self, api):
        def fired():
            answers = from_both(lambda: api.post("/v1/extract", json={"texts": ["Write down totem heron."]}))
            return {any(m["slot"] == "pet" for m in answer.json()["results"][0]["memories"]) for answer in answers}

        assert fired() == {False}
        api.put("/v1/rules", json={"document": RULE}).raise_for_status()
        time.sleep(REFRESH_S)
        assert fired() == {True}


def test_no_nodes_log_holds_a_users_id_or_words(cluster):
    with cluster.new_tenant() as api:
        say(api, "I keep a quokka.", user_id="zebedee")
        api.get("/v1/memories", params={"user_id": "zebedee"}).raise_for_status()
    for node in (cluster.head, cluster.worker):
        files = [node.log, *(path for path in node.instance.folder.glob("ray/session_2*/logs/**/*") if path.is_file())]
        logged = b"".join(path.read_bytes() for path in files)
        assert b"Encoder" in logged and b"quokka" not in logged and b"zebedee" not in logged


def test_replicas_grow_under_load_and_shrink_after_it(cluster):
    with under_load(cluster):
        assert [len(cluster.replicas(name)) for name in SCALED] == [2, 2]
    wait_for_replicas(cluster, 1)
    with cluster.new_tenant() as api:
        assert say(api, "I live in Porto.").json()["degraded"] == []

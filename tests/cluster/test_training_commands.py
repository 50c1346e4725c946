"""A job as a real Ray task, from the command line."""

import json

import psutil

from tests.servers import wait_until
from tests.service import run_cli
from tests.training.jobs.test_segmenter_job import dialogue


def test_a_job_outlives_its_process_and_its_version_is_rolled_back(service, tmp_path):
    key, file = service.new_tenant_key(), tmp_path / "dialogues.jsonl"

    def cli(*arguments):
        return run_cli(*arguments, data_dir=service.data_dir, api_key=key)

    (tmp_path / "bad.csv").write_text("text;slot;value\nI live in Porto;residence;Porto\n\nHello;residence;Lisbon\n")
    assert "bad.csv, line 4: facts.0.value" in cli("train", "tagger", "--samples", tmp_path / "bad.csv").stderr
    file.write_text("\n".join(json.dumps(dialogue(seed)) for seed in range(36)))
    job_id = json.loads(cli("train", "segmenter", "--samples", file, "--epochs", 20, "--no-wait", "--json").stdout)[
        "id"
    ]
    with service.http(key) as http:

        def job():
            return http.get(f"/v1/training/jobs/{job_id}").json()

        wait_until(lambda: any("epoch 1 " in line for line in job()["log"]), 600)
        processes = psutil.Process(service.process.pid).children(recursive=True)
        (task,) = [process for process in processes if "_train" in " ".join(process.cmdline()[:1])]
        assert all(task.nice() > process.nice() for process in processes if "Gateway" in " ".join(process.cmdline()))
        task.kill()
        wait_until(lambda: job()["status"] not in ("queued", "running"), 600)
        assert (job()["attempts"], job()["promoted"]) == (2, True)
        said = {"user_id": "ana", "messages": [{"role": "user", "content": "Hello."}]}
        assert http.post("/v1/remember", json=said).json()["degraded"] == []
    assert "Resuming from the checkpoint" in cli("training", "show", job_id).stdout
    assert "segmenter-v1  kept" in cli("training", "rollback", "segmenter").stdout

"""Starts each training job as a Ray task. Only that task's process imports torch."""

import os
from typing import Any, cast

import ray
from ray.exceptions import RayError

from deployments.failures import log_failure
from memory.engine import Engine
from memory.learning import queue
from memory.settings import MemorySettings
from mnemoray.wire.training import TrainingJob
from models.settings import ModelSettings
from training.leftovers import sweep

RENEW_S = 2.0
LAST_WORDS_S = 5.0
LEAST_GPU_SHARE = 0.1


def dispatch(engine: Engine, models: ModelSettings) -> None:
    """Sees the oldest waiting job to its end. If this process dies, Ray ends the task, and the job's lease runs out."""
    if (claimed := queue.claim(engine)) is None:
        return
    tenant, job = claimed
    cpus = job.settings.cpus or models.training_cpus
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    gpus = gpus_for(job, models, has_gpus=any(node.get("GPU") for node in nodes))
    room = max((node.get("CPU", 0) for node in nodes if node.get("GPU", 0) >= gpus), default=0)
    if cpus > room:
        queue.fail(engine, job, f"No node has {cpus} CPUs and {gpus:g} GPUs. Ask for less in the job's settings.")
        return
    # Serving holds part of a core on each node.
    remote = ray.remote(num_cpus=min(cpus, max(room - 1, 0.1)), num_gpus=gpus, max_calls=1, max_retries=0)
    task = remote(_train).remote(engine.settings, models, tenant, job, cpus, gpus)
    try:
        while not ray.wait([task], timeout=RENEW_S)[0]:
            if not queue.renew(engine, job) and not ray.wait([task], timeout=LAST_WORDS_S)[0]:
                return
        ray.get(task)
    except RayError as error:
        log_failure("A training job's process", error)
    finally:
        ray.cancel(task, force=True)
        queue.release(engine, job)
        sweep(engine, tenant)


def gpus_for(job: TrainingJob, models: ModelSettings, *, has_gpus: bool) -> float:
    """Where the tagger is generative for having a GPU, its job needs one too, or it would fit the span tagger."""
    asked = models.training_gpus if job.settings.gpus is None else job.settings.gpus
    generative = models.tagger == "generative" or (models.tagger == "auto" and not models.tagger_url)
    return asked or (LEAST_GPU_SHARE if has_gpus and generative and job.model == "tagger" else 0)


def _train(
    settings: MemorySettings, models: ModelSettings, tenant: str, job: TrainingJob, threads: int, gpus: float
) -> None:
    if not gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""  # Ray shows every GPU to a task that declares none
    os.nice(models.training_nice)  # before torch starts its threads, which inherit it
    os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"  # they would go to the server's log
    import torch

    from training.runner import run_job

    torch.set_num_threads(threads)
    no_model = cast(Any, None)  # a recipe loads its own, and leaves the replicas to serve
    engine = Engine(settings, no_model, no_model)
    try:
        run_job(engine, models, tenant, job)
    except Exception as error:
        log_failure("A training job", error)
    finally:
        engine.close()

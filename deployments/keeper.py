"""The Keeper deployment, which runs the background jobs."""

import os
import threading
import time
from functools import partial
from typing import cast

from ray.serve.handle import DeploymentHandle

from deployments.failures import log_failure
from deployments.gateway import remote_engine
from deployments.trainer import dispatch
from memory.engine import Engine
from memory.settings import MemorySettings
from memory.upkeep.schedule import Job, all_jobs, run_if_due
from models.settings import ModelSettings

POLL_S = 1.0
SCHEDULE_POLL_S = 20.0
RETRY_S = 5.0
CACHE_MB = 256
NICE = 10


class Keeper:
    """Each job has a thread of its own, so that one which hangs delays no other."""

    async def __init__(  # type: ignore[misc]  # Serve awaits it, on the loop that the handles need
        self, settings: MemorySettings, encoder: DeploymentHandle, tagger: DeploymentHandle
    ) -> None:
        self.engine = remote_engine(settings.model_copy(update={"cache_mb": CACHE_MB}), encoder, tagger)
        models = cast(ModelSettings, settings)  # the cluster's one settings object is both
        for job in [*all_jobs(), Job("training", partial(dispatch, models=models))]:
            threading.Thread(target=_repeat, args=(self.engine, job), name=job.name, daemon=True).start()


def _repeat(engine: Engine, job: Job) -> None:
    # On a shared machine, requests come first. On Linux this is the thread's priority alone.
    os.setpriority(os.PRIO_PROCESS, 0, max(NICE, os.getpriority(os.PRIO_PROCESS, 0)))
    while True:
        try:
            run_if_due(engine, job)
        except Exception as error:
            log_failure(f"The job {job.name!r}", error)
            engine.meter.count("job_failures", job.name.replace(" ", "_"))
            time.sleep(RETRY_S)
        time.sleep(SCHEDULE_POLL_S if job.cron else POLL_S)

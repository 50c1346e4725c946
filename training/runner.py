"""Runs a job: data set -> fit -> evaluate -> register and promote."""

from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

from memory.engine import Engine
from memory.errors import UnavailableError
from memory.learning import queue, registry
from mnemoray.wire.training import TrainingJob
from models.registry import discard, fetched, publish
from models.settings import ModelSettings
from training.leftovers import sweep
from training.recipe import RECIPES, DataSet, Recipe, TooLittleError
from training.run import Run, StoppedError


def run_next(engine: Engine, models: ModelSettings) -> bool:
    """Runs the oldest waiting job in this process, if there is one."""
    if claimed := queue.claim(engine):
        run_job(engine, models, *claimed)
    return claimed is not None


def run_job(engine: Engine, models: ModelSettings, tenant: str, job: TrainingJob) -> None:
    run = Run(engine, models, tenant, job)
    unwanted = registry.tainted(engine, tenant, job.model)
    try:
        with suppress(StoppedError):
            _train(run, cast(Recipe, import_module(RECIPES[job.model])), unwanted)
    except TooLittleError as error:
        _conclude(run, None, unwanted, str(error))
    except FloatingPointError:
        queue.fail(engine, job, "The loss diverged. Lower learning_rate.")
    except UnavailableError:
        raise  # the job is taken again, with its checkpoint
    except Exception as error:
        # The message may quote a sample.
        queue.fail(engine, job, f"Training failed with {type(error).__name__}; the server's log says where.")
        raise
    finally:
        sweep(engine, tenant)


def _train(run: Run, recipe: Recipe, unwanted: set[str]) -> None:
    engine, job = run.engine, run.job
    with ExitStack() as stack:
        current = registry.serving(engine, run.tenant, job.model)
        if current and current.uri in (registry.location(engine, job_id) for job_id in unwanted):
            run.log(f"{current.name} learned from somebody who has since left, so this job withdraws it.")
        elif current:
            try:
                run.serving = stack.enter_context(fetched(current.uri))
            except FileNotFoundError:
                run.log(f"The weights of {current.name} are missing, so the bundled model is the one to beat.")
        data = recipe.gather(run)
        run.data_fingerprint = data.fingerprint
        out = Path(stack.enter_context(TemporaryDirectory()))
        recipe.fit(run, data, out)
        run.log("Evaluating.")
        job.metrics, job.baseline = recipe.evaluate(run, data, out), recipe.evaluate(run, data, run.serving)
        verdict = recipe.judge(job.metrics, job.baseline)
        job.promoted = verdict.better and job.settings.promote
        run.log(verdict.reason)
        publish(out, registry.location(engine, job.id))
    _conclude(run, data, unwanted, verdict.reason)


def _conclude(run: Run, data: DataSet[Any] | None, unwanted: set[str], reason: str) -> None:
    """The job's end and its effect on the registry commit together, and not at all if it was cancelled."""
    engine, job = run.engine, run.job
    job.status, job.progress, job.reason = "succeeded" if data else "failed", 1.0, reason
    try:
        with engine.database.transaction() as connection:
            if data:
                job.version = registry.register(engine, connection, run.tenant, job, data.fingerprint, data.owners)
            retired = registry.retire(engine, connection, run.tenant, job.model, unwanted)
            if not queue.save(engine, connection, job):
                raise StoppedError
    except StoppedError:
        return
    for uri in retired:
        discard(uri)

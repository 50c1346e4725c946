"""mnemoray train, and mnemoray training."""

import re
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from cluster.cli.options import DataDir, Json, Url, connect
from cluster.cli.output import printable, say, show, table
from mnemoray import Mnemoray
from mnemoray.errors import InvalidError
from mnemoray.wire.fields import MAX_ITEMS
from mnemoray.wire.training import Model, ModelVersions, TrainingJob
from training.sample_files import read_samples

top = typer.Typer()
app = typer.Typer(help="Training jobs, samples and model versions.", no_args_is_help=True)

JobId = Annotated[str, typer.Argument(help="The id that `training jobs` shows.")]
Which = Annotated[Model, typer.Argument(metavar="MODEL", help="tagger, segmenter or predictor.")]
POLL_S = 1.0
_BARS = "▁▂▃▄▅▆▇█"
_CURVE_WIDTH = 50
_DIALOGUES_AT_ONCE = 100


@top.command()
def train(
    model: Which,
    samples: Annotated[
        list[Path] | None, typer.Option(help="A CSV or JSON Lines file to add first; repeatable.")
    ] = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    held_out: Annotated[float | None, typer.Option(help="The share of samples that judge the result.")] = None,
    seed: int | None = None,
    cpus: int | None = None,
    gpus: float | None = None,
    promote: Annotated[bool, typer.Option(help="Serve the result if it wins.")] = True,
    wait: Annotated[bool, typer.Option(help="Follow the job. Ctrl-C leaves it running.")] = True,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Fine-tune one of the tenant's models."""
    client = connect(url, data_dir)
    _upload(client, samples or [])
    rates = {"epochs": epochs, "learning_rate": learning_rate, "batch_size": batch_size, "held_out": held_out}
    settings = rates | {"seed": seed, "cpus": cpus, "gpus": gpus, "promote": promote}
    job = client.train(model, **{name: value for name, value in settings.items() if value is not None})
    if wait:
        say(f"Job {job.id} is queued.")
        job = _follow(client, job)
    show(job, as_json, _described(job))
    raise typer.Exit(job.status in ("failed", "cancelled"))


@app.command("add")
def add_samples(files: list[Path], url: Url = None, data_dir: DataDir = None) -> None:
    """Add samples from CSV or JSON Lines files."""
    _upload(connect(url, data_dir), files)


@app.command("samples")
def count_samples(as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Count what there is to learn from."""
    counts = connect(url, data_dir).count_samples()
    show(counts, as_json, table(counts, ""))


@app.command("clear")
def delete_samples(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Delete all samples that were added. Reviewers' decisions stay."""
    if yes or typer.confirm("Delete all of this tenant's samples?", abort=True):
        connect(url, data_dir).delete_samples()


@app.command("jobs")
def list_jobs(
    limit: Annotated[int, typer.Option(min=1)] = 20, as_json: Json = False, url: Url = None, data_dir: DataDir = None
) -> None:
    """List the newest jobs."""
    jobs = list(islice(connect(url, data_dir).training_jobs(), limit))
    rows = ((job.id, job.model, job.status, f"{job.progress:.0%}", job.reason) for job in jobs)
    show({"jobs": jobs}, as_json, table(rows, "No jobs."))


@app.command("show")
def show_job(id: JobId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show a job's log, loss curve and metrics."""
    job = connect(url, data_dir).training_job(id)
    show(job, as_json, [*job.log, *_described(job)])


@app.command()
def cancel(id: JobId, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Stop a job."""
    show(connect(url, data_dir).cancel_training(id), as_json, [f"Cancelled {id}."])


@app.command()
def versions(model: Which, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """List a model's versions."""
    _show_versions(connect(url, data_dir).model_versions(model), as_json)


@app.command()
def promote(model: Which, version: str, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Serve a version, such as 3, tagger-v3 or bundled, whatever its metrics."""
    number = "0" if version == "bundled" else version.removeprefix(f"{model}-").removeprefix("v")
    if not number.isdecimal():
        raise typer.BadParameter(f"give a version that `mnemoray training versions {model}` lists.")
    _show_versions(connect(url, data_dir).serve_version(model, int(number)), as_json)


@app.command()
def rollback(model: Which, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Serve the version that served before this one."""
    _show_versions(connect(url, data_dir).roll_back(model), as_json)


def _upload(client: Mnemoray, paths: list[Path]) -> None:
    """Every file is read before any is sent. Sending one again stores nothing twice."""
    for path, file in [(path, read_samples(path)) for path in paths]:
        if file.ignored:
            say(printable(f"Warning: {path}: ignoring {', '.join(sorted(file.ignored))}."))
        stored = opted_out = 0
        kinds: list[tuple[str, list[Any], int]] = [
            ("samples", file.samples, MAX_ITEMS),
            ("dialogues", file.dialogues, _DIALOGUES_AT_ONCE),
        ]
        for name, rows, size in kinds:
            for start in range(0, len(rows), size):
                lines, batch = zip(*rows[start : start + size], strict=True)
                try:
                    added = client.add_samples(**{name: batch})
                except InvalidError as error:
                    if not (place := re.match(rf"{name}\.(\d+)\.", str(error))):
                        raise
                    cause = f"{path}, line {lines[int(place[1])]}: {str(error)[place.end() :]}"
                    raise InvalidError(cause, error.code) from None
                stored, opted_out = stored + added.stored, opted_out + added.opted_out
        say(printable(f"{path}: {stored} stored" + (f", {opted_out} left out by opt-out." if opted_out else ".")))


def _follow(client: Mnemoray, job: TrainingJob) -> TrainingJob:
    while job.status in ("queued", "running"):
        time.sleep(POLL_S)
        before, job = job, client.training_job(job.id)
        for line in (line for line in job.log if line not in before.log):
            say(printable(line))
        if job.status == "running" and job.losses and int(20 * job.progress) > int(20 * before.progress):
            say(f"{job.progress:.0%}, loss {job.losses[-1][1]:.3f}")
    return job


def _described(job: TrainingJob) -> Iterator[str]:
    outcome = f"; version {job.version} {'is serving' if job.promoted else 'was not promoted'}" if job.version else ""
    yield f"Job {job.id}: {job.status}{outcome}. {job.reason or ''}".strip()
    if losses := [loss for _, loss in job.losses]:
        top_loss, step = max(losses) or 1, -(-len(losses) // _CURVE_WIDTH)
        curve = "".join(_BARS[round((len(_BARS) - 1) * max(loss, 0) / top_loss)] for loss in losses[::step])
        yield f"loss {losses[0]:.3f} {curve} {losses[-1]:.3f}"
    if job.metrics:
        rows = [(name, f"{value:g}", f"{job.baseline.get(name, 0):g}") for name, value in job.metrics.items()]
        yield from table([("", "candidate", "to beat"), *rows], "")


def _show_versions(found: ModelVersions, as_json: bool) -> None:
    rows = [
        (v.name, "serving" if v.serving else "kept" if v.available else "removed", f"{v.created_at:%F}", v.reason)
        for v in found.versions
    ]
    bundled = ("bundled", "kept" if any(version.serving for version in found.versions) else "serving", None, "")
    show(found, as_json, table([*rows, bundled], ""))

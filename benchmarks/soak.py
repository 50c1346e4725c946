"""Memory under a steady load: `python -m benchmarks.soak DATA`. It starts its stores and the service itself."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.crowd import MIX, Crowd, staged
from benchmarks.traffic import at_rate
from cluster.instance import Instance

PARTS = ("Gateway", "Keeper", "Encoder", "Tagger", "Predictor", "Ray")
SAMPLES = 10


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder that holds recall/.")],
    minutes: Annotated[float, typer.Option(min=0.1)] = 30,
    rate: Annotated[float, typer.Option(min=1, help="Calls a second, mixed as in the load benchmark.")] = 300,
    users: Annotated[int, typer.Option(min=2000)] = 100_000,
    cache_mb: Annotated[int, typer.Option(min=1, help="So small that the cache is full early in the run.")] = 64,
) -> None:
    """Print each part's resident megabytes, ten times in the run."""
    with staged(data, cache_mb=cache_mb) as stage:
        stage.population.grow_to(users)
        calls = Crowd(stage).mixed(MIX)
        print(f"| minute | {' | '.join(PARTS)} | refused or degraded |\n{'|---' * (len(PARTS) + 2)}|")
        for sample in range(1, SAMPLES + 1):
            faults = at_rate(stage.service, calls, rate, 60 * minutes / SAMPLES).faults
            used = _resident_mb(stage.service.instance)
            cells = [f"{minutes * sample / SAMPLES:g}", *(f"{used[part]}" for part in PARTS), str(dict(faults) or "-")]
            print(f"| {' | '.join(cells)} |", flush=True)


def _resident_mb(instance: Instance) -> Counter[str]:
    used: Counter[str] = Counter()
    for process in instance.processes():
        title = " ".join(process.cmdline())
        used[next((part for part in PARTS if f":{part}" in title), "Ray")] += process.memory_info().rss >> 20
    return used


if __name__ == "__main__":
    typer.run(main)

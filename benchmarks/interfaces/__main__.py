"""Seeds a temporary data folder, serves it, and prints the tables."""

import secrets
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import typer

from benchmarks.browser import chromium, find_chromium
from benchmarks.interfaces import files
from benchmarks.interfaces.ways import Cli, Client, Console, Http, Mcp, Mem0
from benchmarks.recall import read_sets
from benchmarks.seeding import seed
from benchmarks.service import Service
from cluster.settings import Settings

SMALL_PERSON, SMALL_FILE = 10, 10


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The folder with recall/locomo.jsonl.")],
    messages: Annotated[int, typer.Option(min=1, help="A large write. A usual conversation has 10.")] = 100,
    memories: Annotated[int, typer.Option(min=100, help="A large person. A usual one has 1,000.")] = 10_000,
    rows: Annotated[int, typer.Option(min=1, help="A large file. A usual one has 100.")] = 1000,
    calls: Annotated[int, typer.Option(min=1, max=5, help="Each figure is the median of this many.")] = 3,
) -> None:
    """Print milliseconds for a small input / a large one. Each includes the caller's side, such as starting the CLI."""
    users, key = read_sets(data, "locomo")["locomo"], secrets.token_urlsafe()
    said = [message.content for user in users for message in user.messages]
    texts, queries = cycle(said), cycle(question.query for user in users for question in user.questions)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stores = dict.fromkeys(["database_url", "keys_url", "redis_url", "milvus_uri"])  # whatever the environment says
        settings = Settings.model_validate(stores | {"data_dir": folder / "data", "api_key": key})
        seed(settings, said, {"small": SMALL_PERSON, "large": memories})
        service = stack.enter_context(Service(folder, api_key=key))
        ways: list[Any] = [way(service) for way in (Http, Client, Cli, Mcp, Mem0)]
        if find_chromium():
            ways.append(Console(service, stack.enter_context(chromium())))
        _print_features(ways, _features(Client(service), texts, queries, messages, memories), calls)
        _print_imports(Cli(service), folder, texts, (SMALL_FILE, rows))


Arguments = Callable[[], tuple[Any, ...]]
"""Makes the arguments of one more call, outside the timing."""
Feature = tuple[str, str, Sequence[Arguments]]


def _features(own: Client, texts: Iterator[str], queries: Iterator[str], messages: int, memories: int) -> list[Feature]:
    strangers = (f"new-{number}" for number in count())

    def writing(size: int) -> tuple[str, list[str]]:
        return next(strangers), list(islice(texts, size))

    def asking(user: str) -> tuple[str, str]:
        return user, next(queries)

    def changing(user: str) -> tuple[str, str, str]:
        return user, own.add(user, [next(texts)]).memories[0].id, next(texts)

    def for_each(make: Callable[[str], tuple[Any, ...]]) -> list[Arguments]:
        return [partial(make, user) for user in ("small", "large")]

    writes, person = [partial(writing, size) for size in (1, messages)], f"{SMALL_PERSON} / {memories:,} memories"
    return [
        ("remember", f"1 / {messages} messages", writes),
        ("add", f"1 / {messages} notes", writes),
        ("recall", person, for_each(asking)),
        ("context", person, for_each(asking)),
        ("edit", person, for_each(changing)),
        ("delete", person, for_each(lambda user: changing(user)[:2])),
        ("list_all", person, for_each(lambda user: (user,))),
        ("export", person, for_each(lambda user: (user,))),
    ]


def _print_features(ways: Sequence[Any], features: Sequence[Feature], calls: int) -> None:
    print(f"| feature | input | {' | '.join(way.name for way in ways)} |\n{'|---' * (2 + len(ways))}|")
    for name, sizes, inputs in features:
        cells = [_cell(getattr(way, name), inputs, calls) if hasattr(way, name) else "" for way in ways]
        print(f"| {name.replace('_', ' ')} | {sizes} | {' | '.join(cells)} |", flush=True)


def _cell(call: Callable[..., object], inputs: Sequence[Arguments], calls: int) -> str:
    return " / ".join(f"{median(_ms(call, *make()) for _ in range(calls)):,.0f}" for make in inputs)


def _print_imports(cli: Cli, folder: Path, texts: Iterator[str], sizes: Sequence[int]) -> None:
    """Each figure is one run. The second finds every row already there."""
    print(f"\n| `mnemoray import`, {' / '.join(f'{size:,}' for size in sizes)} rows | first | again |\n|---|---|---|")
    for name, write in files.KINDS.items():
        paths = [folder / f"{write.__name__}-{size}" for size in sizes]
        for path, size in zip(paths, sizes, strict=True):
            path.write_text(write(path.name, list(islice(texts, size))), encoding="utf-8")
        runs = (" / ".join(f"{_ms(cli.run, 'import', str(path)):,.0f}" for path in paths) for _ in range(2))
        print(f"| {name} | {' | '.join(runs)} |", flush=True)


def _ms(call: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - started)


if __name__ == "__main__":
    typer.run(main)

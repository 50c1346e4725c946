"""Run as root, for the tmpfs: python -m benchmarks.faults. It exits with 1 if a promise was broken."""

import re
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.faults.breaking import FAULTS
from benchmarks.faults.ledger import Write, check
from benchmarks.faults.load import Load, Watcher
from benchmarks.faults.stack import Stack, running
from benchmarks.servers import wait_until
from mnemoray import Mnemoray

TARGET = 0.99999
GIVE_UP_S = 300
NO_MEMORY = "context: empty+memory"


@dataclass(frozen=True)
class Outage:
    fault: str
    began: float
    cause_gone: float
    well: float


def suffer(fault: str, stack: Stack, watcher: Watcher) -> Outage:
    began = time.monotonic()
    is_back = FAULTS[fault](stack)
    cause_gone = time.monotonic()
    wait_until(is_back, GIVE_UP_S, every_s=0.5)
    back = time.monotonic()
    well = wait_until(lambda: watcher.well_again(back), GIVE_UP_S)
    assert well
    return Outage(fault, began, cause_gone, well)


def row(outage: Outage, load: Load, watcher: Watcher) -> str:
    during = [write for write in load.writes if write.began < outage.well and write.began + write.took_s > outage.began]
    cells = [
        outage.fault,
        f"{outage.cause_gone - outage.began:.0f}",
        f"{outage.well - outage.cause_gone:.1f}",
        len(during),
        sum(write.tries > 1 for write in during),
        sum(bool(write.error) for write in during),
        f"{max((write.took_s for write in during), default=0):.1f}",
        ", ".join(sorted(watcher.seen(outage.began, outage.well))),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def can_greet(outage: Outage, watcher: Watcher) -> bool:
    contexts = {symptom for symptom in watcher.seen(outage.began, outage.well) if symptom.startswith("context")}
    print(f"Without the database, every context was empty and degraded: {(kept := contexts == {NO_MEMORY})}")
    return kept


def queues_are_empty(client: Mnemoray, operator: Mnemoray) -> bool:
    lags = re.findall(r"^\w*queue_lag_seconds\{.*\} (\S+)$", operator.metrics(), re.M)
    return bool(lags) and not any(map(float, lags)) and not client.get_vector_index().behind


def enough_succeeded(writes: list[Write]) -> bool:
    errors = Counter(write.error for write in writes if write.error)
    share, retried = 1 - errors.total() / len(writes), sum(write.tries > 1 for write in writes)
    print(f"{len(writes):,} writes: {dict(Counter(write.kind for write in writes))}")
    print(f"{share:.4%} succeeded; failures: {dict(errors)}; {retried:,} were retried")
    print(f"Acknowledged as degraded: {dict(Counter(sign for write in writes for sign in write.degraded))}")
    return share >= TARGET


def all_is_held(client: Mnemoray, operator: Mnemoray, writes: list[Write]) -> bool:
    started = time.monotonic()
    wait_until(lambda: queues_are_empty(client, operator), GIVE_UP_S, every_s=1)
    print(f"Queues were empty and Milvus in step {time.monotonic() - started:.0f} s after the load.")
    faults = check(client, writes)
    with suppress(TimeoutError):  # A business check that got no answer is asked again later and later.
        waiting = {write.user for write in faults["unfinished"]}
        theirs = [write for write in writes if write.user in waiting]
        wait_until(lambda: not check(client, theirs)["unfinished"], GIVE_UP_S, every_s=2)
        faults["unfinished"] = []
    for name in ("lost", "doubled", "unfinished"):
        print(f"{name}: {len(faults[name])}", *faults[name][:5], sep="\n  ")
    audit = client.verify_audit()
    print(f"The audit log is intact: {audit.intact} ({audit.entries:,} entries)")
    return audit.intact and not any(faults.values())


def main(
    writes: Annotated[int, typer.Option(min=1, help="The load goes on until this many, and every fault.")] = 100_000,
    rate: Annotated[float, typer.Option(min=1, help="Writes a second.")] = 100,
    fault: Annotated[list[str] | None, typer.Option(help=f"Only these, of: {', '.join(FAULTS)}.")] = None,
    haproxy: Annotated[bool, typer.Option(help="Serve's HAProxy mode, in place of its Python proxy.")] = False,
) -> None:
    if set(faults := fault or list(FAULTS)) - set(FAULTS):
        raise typer.BadParameter(f"A fault is one of: {', '.join(FAULTS)}.")
    logs = Path(tempfile.mkdtemp(prefix="faults-"))
    print(f"The nodes' logs are in {logs}.", flush=True)
    with running(logs, haproxy) as stack:
        url, key = stack.nodes.url, stack.nodes.new_tenant_key()
        with Mnemoray(url, key) as client, Watcher(url, key) as watcher:
            client.put_business_endpoint(stack.business.url)
            wait_until(lambda: (index := client.get_vector_index()).users and not index.behind, GIVE_UP_S, every_s=1)
            started, outages = time.monotonic(), []
            with Load(url, key, rate) as load:
                for place, name in enumerate([*faults, None], 1):
                    while len(load.writes) < writes * place / (len(faults) + 1):
                        time.sleep(0.1)
                    if name:
                        typer.echo(f"{time.monotonic() - started:.0f} s, {len(load.writes):,} writes: {name}", err=True)
                        outages.append(suffer(name, stack, watcher))
        print(f"The load ran for {time.monotonic() - started:.0f} s.\n")
        print("| fault | held, s | then well in, s | writes | retried | failed | slowest, s | seen without retries |")
        print("|---" * 8 + "|", *(row(outage, load, watcher) for outage in outages), "", sep="\n", flush=True)
        kept = [enough_succeeded(load.writes), *(can_greet(o, watcher) for o in outages if o.fault == "database")]
        with Mnemoray(url, key, timeout_s=GIVE_UP_S) as client, Mnemoray(url, stack.nodes.admin_key) as operator:
            kept.append(all_is_held(client, operator, load.writes))
        raise typer.Exit(0 if all(kept) else 1)


if __name__ == "__main__":
    typer.run(main)

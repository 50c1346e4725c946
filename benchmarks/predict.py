"""The next check-in on Foursquare, through HTTP: `python -m benchmarks.predict DATA --key KEY`."""

import json
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Annotated, Any, NamedTuple

import httpx
import typer

from mnemoray.wire.fields import MAX_ITEMS
from training.predictor.scores import score

KNOWN = 0.8
Events = list[dict[str, str]]


class Guess(NamedTuple):
    chances: dict[str, float]
    answer: str
    model: str | None
    took_s: float


def main(
    data: Path,
    key: Annotated[str, typer.Option(envvar="MNEMORAY_API_KEY", help="The first admin key; it makes a tenant.")],
    url: str = "http://127.0.0.1:8420",
    users: Annotated[int | None, typer.Option(help="Only the first so many.")] = None,
    train: Annotated[bool, typer.Option(help="Without a job, it measures the counts.")] = True,
    clients: int = 4,
) -> None:
    """Send each user's first 80%, run a predictor job, then predict each later event before sending it."""
    lines = (data / "events" / "foursquare.jsonl").read_text(encoding="utf-8").splitlines()[:users]
    people: dict[str, Events] = {row["user"]: row["events"] for row in map(json.loads, lines)}
    with httpx.Client(base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=120) as http:
        tenant = post(http, "/v1/tenants", name=f"predict-{uuid.uuid4().hex[:12]}")
        http.headers["Authorization"] = f"Bearer {tenant['key']}"
        try:
            for user, events in people.items():
                known = events[: int(KNOWN * len(events))]
                for start in range(0, len(known), MAX_ITEMS):
                    post(http, "/v1/events", user_id=user, events=known[start : start + MAX_ITEMS])
            if train:
                run_job(http)
            with ThreadPoolExecutor(clients) as pool:
                report([guess for own in pool.map(partial(replay, http), people, people.values()) for guess in own])
        finally:
            for user in people:
                post(http, "/v1/erasures", user_id=user)


def post(http: httpx.Client, path: str, **body: Any) -> Any:
    return http.post(path, json=body).raise_for_status().json()


def run_job(http: httpx.Client) -> None:
    began, job = time.monotonic(), post(http, "/v1/training/jobs", model="predictor")
    while job["status"] in ("queued", "running"):
        time.sleep(1)
        job = http.get(f"/v1/training/jobs/{job['id']}").raise_for_status().json()
    if not job["promoted"]:
        raise SystemExit(f"The job {job['status']}, and promoted nothing. {job['reason']}")
    print(f"The job took {time.monotonic() - began:.0f} s; its files take {job['metrics']['bytes'] / 1000:.0f} kB.")


def replay(http: httpx.Client, user: str, events: Events) -> list[Guess]:
    guesses = []
    for event in events[int(KNOWN * len(events)) :]:
        began = time.monotonic()
        reply = post(http, "/v1/predict", user_id=user, at=event["timestamp"])
        chances = {one["intent"]: one["confidence"] for one in reply["intents"]}
        guesses.append(Guess(chances, event["intent"], reply["model"], time.monotonic() - began))
        post(http, "/v1/events", user_id=user, events=[event])
    return guesses


def report(guesses: list[Guess]) -> None:
    def scored(some: list[Guess]) -> dict[str, float]:
        return score((guess.chances, guess.answer) for guess in some)

    whole, counted = scored(guesses), sum(guess.model == "counts" for guess in guesses)
    print(f"{len(guesses)} events, {counted} of them answered from counts.")
    print("Top 1: {top_1:.1%}. Top 3: {top_3:.1%}. Calibration error: {calibration_error:.3f}.".format(**whole))
    print(f"A prediction's median time: {median(guess.took_s for guess in guesses) * 1000:.0f} ms.")
    print("\n| first choice's confidence | events | its mean | right |\n|---|---|---|---|")
    sureness = [max(guess.chances.values(), default=0.0) for guess in guesses]
    for fifth in range(5):
        if rows := [row for row, sure in enumerate(sureness) if min(int(sure * 5), 4) == fifth]:
            stated, right = fmean(sureness[row] for row in rows), scored([guesses[row] for row in rows])["top_1"]
            print(f"| {fifth / 5:.1f} to {(fifth + 1) / 5:.1f} | {len(rows)} | {stated:.1%} | {right:.1%} |")


if __name__ == "__main__":
    typer.run(main)

"""Runs cases of the faults that memory systems are known for, and reports the share that pass.

A case is a JSON line. Each inner list of `say` is one /v1/remember call in a new session, for a new user. Then each of
`facts` must match exactly one active fact and none of `not_facts` any; `nothing` means no active or pending memory;
the top result of `recall.query` must contain `recall.first`; and `hidden` must be in no listing, recall or context.
"""

import json
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import httpx
import typer

from benchmarks.options import Key, Url, connect
from mnemoray.transport import DEFAULT_URL


def read_cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def faults(http: httpx.Client, case: dict[str, Any]) -> Iterator[str]:
    user = {"user_id": secrets.token_hex(8)}

    def post(path: str, **body: Any) -> Any:
        return http.post(path, json=user | body).raise_for_status().json()

    for messages in case["say"]:
        post("/v1/remember", messages=messages)
    memories = http.get("/v1/memories", params=user | {"status": "all"}).raise_for_status().json()["memories"]
    facts = [memory for memory in memories if memory["kind"] == "fact" and memory["status"] == "active"]
    held = [(m["status"], m["subject"], m["slot"], m["value"] or m["text"][:60], m["confidence"]) for m in memories]
    for wanted in case.get("facts", ()):
        if sum(_matches(fact, wanted) for fact in facts) != 1:
            yield f"wanted once: {wanted}, in {held}"
    for unwanted in case.get("not_facts", ()):
        if any(_matches(fact, unwanted) for fact in facts):
            yield f"unwanted: {unwanted}, in {held}"
    if case.get("nothing") and any(memory["status"] in ("active", "pending") for memory in memories):
        yield f"wanted nothing, not {held}"
    if recall := case.get("recall"):
        first = post("/v1/recall", query=recall["query"], as_of=recall.get("as_of"))["memories"][:1]
        if not first or recall["first"].lower() not in first[0]["text"].lower():
            yield f"recall {recall} gave {[memory['text'] for memory in first]}"
    if hidden := case.get("hidden"):
        shown = [memories, post("/v1/recall", query=hidden), post("/v1/context", query=hidden), post("/v1/context")]
        if hidden.lower() in json.dumps(shown, ensure_ascii=False).lower():
            yield f"not hidden: {hidden}, in {held}"


def _matches(fact: dict[str, Any], wanted: dict[str, str]) -> bool:
    return (
        all(fact[name] == wanted[name] for name in ("subject", "slot") if name in wanted)
        and wanted.get("value", "").lower() in fact["value"].lower()
        and fact["valid_from"].startswith(wanted.get("valid_from", ""))
    )


def main(
    cases: Path,
    key: Key,
    url: Url = DEFAULT_URL,
    explain: Annotated[bool, typer.Option(help="Print each fault.")] = False,
) -> None:
    with connect(url, key) as http:
        found = [(case, list(faults(http, case))) for case in read_cases(cases)]
    for case, case_faults in found:
        if explain and case_faults:
            print(case["about"], *case_faults, sep="\n  ")
    print(f"{sum(not case_faults for _, case_faults in found)} of {len(found)} cases pass")


if __name__ == "__main__":
    typer.run(main)

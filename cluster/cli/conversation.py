"""remember, extract, recall and context."""

import sys
from typing import Annotated

import typer

from cluster.cli.options import DataDir, Json, Reveal, Session, Tags, Timezone, Url, User, connect
from cluster.cli.output import describe, show, table, warn_if_degraded

app = typer.Typer()

Texts = Annotated[list[str], typer.Argument(help="What the user said, a message each; - reads standard input.")]


@app.command()
def remember(
    texts: Texts,
    user: User,
    session: Session = None,
    timezone: Timezone = None,
    tags: Tags = None,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Keep what a user said.

    Example: mnemoray remember -u ana "I moved to Porto last week."
    """
    messages = [{"role": "user", "content": text} for text in _read(texts)]
    result = connect(url, data_dir).remember(user, messages, session_id=session, timezone=timezone, tags=tags)
    warn_if_degraded(result.degraded)
    outcomes = [f"{message.outcome}: {message.reason}" for message in result.messages]
    show(result, as_json, [*outcomes, *(f"{memory.id}  {describe(memory)}" for memory in result.memories)])


@app.command()
def extract(texts: Texts, as_json: Json = False, url: Url = None, data_dir: DataDir = None) -> None:
    """Show what `remember` would make of each text, and store nothing."""
    found, lines = connect(url, data_dir).extract(_read(texts)), []
    for result in found.results:
        intent = f"; intent {result.intent} ({result.intent_confidence:.2f})" if result.intent else ""
        lines += [f"{result.reason}{intent}", *(f"  {describe(memory)}" for memory in result.memories)]
    show(found, as_json, lines)


@app.command()
def recall(
    query: Annotated[str, typer.Argument(help="A question, or keywords.")],
    user: User,
    limit: Annotated[int, typer.Option(help="The most memories to show.")] = 10,
    as_of: Annotated[str | None, typer.Option(help="Ask what was true at this ISO 8601 time.")] = None,
    rerank: Annotated[bool, typer.Option("--rerank", help="Slower, and often better.")] = False,
    reveal: Reveal = False,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Search a user's memories, best first.

    Example: mnemoray recall -u ana "Where do I live?"
    """
    result = connect(url, data_dir).recall(user, query, limit=limit, as_of=as_of, rerank=rerank, reveal=reveal)
    warn_if_degraded(result.degraded)
    rows = ((f"{memory.score:.2f}", memory.id, describe(memory)) for memory in result.memories)
    show(result, as_json, table(rows, "No memories."))


@app.command()
def context(
    user: User,
    query: Annotated[str | None, typer.Argument(help="What the user has just asked.")] = None,
    session: Session = None,
    max_tokens: Annotated[int, typer.Option(help="The prompt's budget.")] = 1000,
    as_json: Json = False,
    url: Url = None,
    data_dir: DataDir = None,
) -> None:
    """Print what an agent should know of a user, ready to paste.

    Example: mnemoray context -u ana "Book me a table for tonight"
    """
    result = connect(url, data_dir).context(user, query, session_id=session, max_tokens=max_tokens)
    warn_if_degraded(result.degraded)
    show(result, as_json, result.prompt.split("\n"))


def _read(texts: list[str]) -> list[str]:
    return [sys.stdin.read() if text == "-" else text for text in texts]

"""A tour of the real service, on a data folder that is thrown away."""

from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from cluster.cli.output import describe, say
from mnemoray import Mnemoray

app = typer.Typer()

USER = "mei"
CONVERSATION = [
    "Hi! I'm Mei, and I live in Shanghai.",
    "I'm vegetarian, and my daughter is allergic to peanuts.",
    "我在一家医院当护士。",
    "我不喜欢香菜。",
    "Big news: I moved to Lisbon last week.",
]
QUESTIONS = ["Where do I live?", "我做什么工作？"]
REQUEST = "Find a restaurant for me and my daughter tonight."


@app.command()
def demo() -> None:
    """Start a throwaway service, hold a short conversation, and show what an agent would get."""
    from secrets import token_urlsafe

    from cluster.ports import free_ports
    from cluster.serve_config import BUNDLED
    from cluster.settings import load_settings
    from cluster.supervisor import serving
    from memory.settings import MemorySettings

    with TemporaryDirectory(prefix="mnemoray-demo-") as folder:
        key = token_urlsafe()
        # The stores that the environment may name are somebody's real ones.
        embedded = dict(MemorySettings(data_dir=Path(folder), api_key=key))
        settings = load_settings(host="127.0.0.1", port=free_ports(1)[0]).model_copy(update=embedded)
        with serving(settings, BUNDLED, say) as server, Mnemoray(server.instance.url, key) as memory:
            tour(memory)
            say("\nStopping. Run `mnemoray up` for a service that keeps its data.")


def tour(memory: Mnemoray) -> None:
    print("\nA first conversation (POST /v1/remember)")
    for text in CONVERSATION:
        remembered = memory.remember(USER, text, session_id="monday")
        print(f"\n  > {text}")
        for kept in remembered.memories:
            print(f"      {describe(kept)}")

    print("\nQuestions (POST /v1/recall)")
    for question in QUESTIONS:
        print(f"\n  > {question}")
        for found in memory.recall(USER, question, limit=1).memories:
            print(f"      {describe(found)}")

    print(f"\nA second conversation, and the context that the agent gets (POST /v1/context)\n\n  > {REQUEST}\n")
    print(memory.context(USER, REQUEST, session_id="friday").prompt, flush=True)

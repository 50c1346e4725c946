"""The docs' examples, against the application in this process. tests/cluster runs the READMEs' on the real service."""

import json
import re
import shlex
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import typer
from langgraph.graph import START, MessagesState, StateGraph
from typer.testing import CliRunner

from cluster.cli.main import app as cli
from memory import errors
from mnemoray import Mnemoray
from tests.integrations.test_mem0 import mem0  # noqa: F401
from tests.integrations.test_openai import MOVED, llm  # noqa: F401

ROOT = Path(__file__).parents[2]
PAGES = {page.stem: page.read_text("utf-8") for page in sorted(ROOT.glob("docs/*.md"))}
EVERYTHING = "\n".join([*PAGES.values(), *(page.read_text("utf-8") for page in ROOT.glob("README*.md"))])


def blocks(text, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    return [code for language, code in fenced if language in languages]


def given(page, memory, url, request):
    """What a page's examples leave to the reader."""
    match page:
        case "identity":
            return {"cookie": None, "agent": "Mozilla/5.0 (iPhone) Safari/605.1", "messages": MOVED}
        case "events":
            memory.remember("ana", MOVED)
            request.getfixturevalue("shared_app").run_job("audit chain")
            signed = memory.checkpoint_audit().model_dump(mode="json")
            return {"signed": signed, "public_key": memory.signing_key().public_key}
        case "security":
            key = memory.create_key(user_id="ana", domains=["finance"])
            end = datetime.now(UTC) + timedelta(days=1)
            return {"person": memory, "finance": Mnemoray(url, key.key), "finance_key_id": key.id, "end": end}
        case "integrations":
            request.getfixturevalue("mem0")
            stand_in, patch = request.getfixturevalue("llm").client(), request.getfixturevalue("monkeypatch")
            patch.setenv("OPENAI_BASE_URL", str(stand_in.base_url))
            patch.setenv("OPENAI_API_KEY", "unused")
            builder = StateGraph(MessagesState).add_node("chat", lambda state: state).add_edge(START, "chat")
            return {"builder": builder, "model": "m", "messages": MOVED}
    return {}


@pytest.fixture(autouse=True)
def settings(url, key, monkeypatch):
    for name, value in {"MNEMORAY_URL": url, "MNEMORAY_API_KEY": key, "no_proxy": "*"}.items():
        monkeypatch.setenv(name, value)


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if blocks(text, "python")])
def test_the_python_examples_run(page, memory, url, key, request):
    names = {"memory": memory, "client": memory, **given(page, memory, url, request)}
    for code in blocks(PAGES[page], "python"):
        exec(code.replace("http://127.0.0.1:8420", url).replace("A MNEMORAY KEY", key).replace(", ...]", "]"), names)


@pytest.mark.parametrize(
    ("page", "policies"), [("remembering", ["slots", "rules"]), ("entities", ["entity-types", "cdc-mapping"])]
)
def test_the_yaml_examples_are_accepted(page, policies, memory):
    for name, document in zip(policies, blocks(PAGES[page], "yaml"), strict=True):
        assert memory.put_policy(name, document).version == 1


def test_the_curl_example_is_accepted(web):
    words = shlex.split(blocks(PAGES["api"], "sh")[0])
    answer = web.call("POST", words[1].removeprefix("localhost:8420"), json.loads(words[-1]))
    assert answer["messages"][0]["outcome"] == "stored"


def test_the_example_files_are_imported_whole(tmp_path):
    for content in blocks(PAGES["importing"], "json", "csv"):
        (tmp_path / "file").write_text(content, "utf-8")
        report = json.loads(CliRunner().invoke(cli, ["import", str(tmp_path / "file"), "--json"]).stdout)
        assert report["stored"] and not report["refused"] and not report["ignored_columns"]


def test_every_command_that_is_shown_parses():
    shell = "\n".join(blocks(EVERYTHING, "sh", "console", "")).replace("\\\n", "")
    lines = re.findall(r"^(?:\$ )?mnemoray ([^#>|&\n]+)", shell, re.MULTILINE)
    assert lines
    for line in lines:
        command, words = typer.main.get_command(cli), shlex.split(line)
        while isinstance(command, typer.core.TyperGroup):
            command = command.get_command(None, words.pop(0))
        assert command, line
        command.make_parser(typer.Context(command)).parse_args(words)


def test_every_route_that_is_named_exists(web):
    def shape(path):
        return re.sub(r"\{\w+\}", "[^/]+", path)

    paths = web.call("GET", "/openapi.json")["paths"]
    routes = [f"{method.upper()} {shape(path)}" for path, methods in paths.items() for method in methods]
    named = set(re.findall(r"\b(?:GET|POST|PUT|PATCH|DELETE) /v1/[\w/{}.-]*[\w}]", EVERYTHING))
    assert named and [name for name in named if not any(re.fullmatch(route, name) for route in routes)] == []
    groups = {path.split("/")[2] for path in paths if path.startswith("/v1/")}
    assert [group for group in sorted(groups) if f"`{group}`" not in PAGES["api"]] == []


def test_every_error_code_is_listed():
    codes = {error.code for error in vars(errors).values() if isinstance(error, type) and hasattr(error, "code")}
    assert [code for code in codes - {errors.SetupError.code} if f"`{code}`" not in PAGES["api"]] == []

"""Each interface, with a method of the same name for each feature that it has. A failed call raises."""

import subprocess
from itertools import count
from typing import Any

from playwright.sync_api import Browser

from benchmarks.service import MNEMORAY, Service, environment
from mnemoray import Mnemoray
from mnemoray.wire.fields import MAX_ITEMS
from mnemoray.wire.memories import Memories


def _messages(texts: list[str]) -> list[dict[str, str]]:
    return [{"role": "user", "content": text} for text in texts]


class _Web:
    def __init__(self, service: Service) -> None:
        self._http = service.http()

    def _call(self, method: str, path: str, body: Any = None, **params: Any) -> Any:
        response = self._http.request(method, path, json=body, params=params).raise_for_status()
        return response.content and response.json()


class Http(_Web):
    name = "HTTP"

    def remember(self, user: str, texts: list[str]) -> None:
        self._call("POST", "/v1/remember", {"user_id": user, "messages": _messages(texts)})

    def add(self, user: str, texts: list[str]) -> None:
        self._call("POST", "/v1/memories", {"user_id": user, "memories": [{"text": text} for text in texts]})

    def recall(self, user: str, query: str) -> None:
        self._call("POST", "/v1/recall", {"user_id": user, "query": query})

    def context(self, user: str, query: str) -> None:
        self._call("POST", "/v1/context", {"user_id": user, "query": query})

    def edit(self, user: str, id: str, text: str) -> None:
        self._call("PATCH", f"/v1/memories/{id}", {"text": text})

    def delete(self, user: str, id: str) -> None:
        self._call("DELETE", f"/v1/memories/{id}")

    def list_all(self, user: str) -> None:
        cursor = "0"
        while cursor:
            cursor = self._call("GET", "/v1/memories", user_id=user, limit=MAX_ITEMS, cursor=cursor)["next_cursor"]

    def export(self, user: str) -> None:
        self._call("GET", "/v1/export", user_id=user)


class Client:
    name = "client"

    def __init__(self, service: Service) -> None:
        self._memory = memory = Mnemoray(service.url, service.admin_key)
        self.recall, self.context, self.export = memory.recall, memory.context, memory.export_user

    def remember(self, user: str, texts: list[str]) -> None:
        self._memory.remember(user, _messages(texts))

    def add(self, user: str, texts: list[str]) -> Memories:
        return self._memory.add_memories(user, [{"text": text} for text in texts])

    def edit(self, user: str, id: str, text: str) -> None:
        self._memory.edit_memory(id, text=text)

    def delete(self, user: str, id: str) -> None:
        self._memory.delete_memory(id)

    def list_all(self, user: str) -> None:
        list(self._memory.memories(user))


class Cli:
    name = "CLI"

    def __init__(self, service: Service) -> None:
        self._env = environment(data_dir=service.data_dir, api_key=service.admin_key)

    def run(self, *arguments: str) -> None:
        subprocess.run([MNEMORAY, *arguments], env=self._env, capture_output=True, check=True)

    def remember(self, user: str, texts: list[str]) -> None:
        self.run("remember", "-u", user, "--", *texts)

    def recall(self, user: str, query: str) -> None:
        self.run("recall", "-u", user, "--", query)

    def context(self, user: str, query: str) -> None:
        self.run("context", "-u", user, "--", query)

    def edit(self, user: str, id: str, text: str) -> None:
        self.run("memories", "edit", id, f"--text={text}")

    def delete(self, user: str, id: str) -> None:
        self.run("memories", "delete", id)

    def list_all(self, user: str) -> None:
        self.run("memories", "list", "-u", user)

    def export(self, user: str) -> None:
        self.run("export", "-u", user)


class Mcp(_Web):
    """Streamable HTTP. Its `remember` takes one text, so the messages are joined."""

    name = "MCP"

    def _tool(self, user: str, name: str, **arguments: str) -> None:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        if (result := self._call("POST", "/mcp", body, user_id=user)["result"]).get("isError"):
            raise RuntimeError(result["content"])

    def remember(self, user: str, texts: list[str]) -> None:
        self._tool(user, "remember", text="\n".join(texts))

    def recall(self, user: str, query: str) -> None:
        self._tool(user, "recall", query=query)

    def context(self, user: str, query: str) -> None:
        self._tool(user, "context", query=query)

    def delete(self, user: str, id: str) -> None:
        self._tool(user, "forget", memory_id=id)


class Mem0(_Web):
    name = "mem0 routes"

    def remember(self, user: str, texts: list[str], infer: bool = True) -> None:
        self._call("POST", "/mem0/v3/memories/add/", {"user_id": user, "messages": _messages(texts), "infer": infer})

    def add(self, user: str, texts: list[str]) -> None:
        self.remember(user, texts, infer=False)

    def recall(self, user: str, query: str) -> None:
        self._call("POST", "/mem0/v3/memories/search/", {"query": query, "filters": {"user_id": user}})

    def edit(self, user: str, id: str, text: str) -> None:
        self._call("PUT", f"/mem0/v1/memories/{id}/", {"text": text})

    def delete(self, user: str, id: str) -> None:
        self._call("DELETE", f"/mem0/v1/memories/{id}/")

    def list_all(self, user: str) -> None:
        body = {"filters": {"user_id": user}}
        for page in count(1):
            if not self._call("POST", "/mem0/v3/memories/", body, page=page, page_size=MAX_ITEMS)["next"]:
                return


class Console:
    """A person's page, from typing their id until their timeline is drawn."""

    name = "console"

    def __init__(self, service: Service, browser: Browser) -> None:
        self._page = browser.new_page(base_url=service.url, locale="en-GB")
        self._page.goto("/console#person")
        self._enter("key", service.admin_key)
        self._page.wait_for_selector("nav")

    def _enter(self, field: str, text: str) -> None:
        self._page.fill(f"input[name={field}]", text)
        self._page.keyboard.press("Enter")

    def list_all(self, user: str) -> None:
        self._enter("user", user)
        self._page.wait_for_selector("ol.timeline", state="attached")

"""The HTTP application: every module in routes/ adds its `router`."""

import pkgutil
from importlib import import_module, metadata
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from deployments import routes
from deployments.guard import OPEN_PATHS, Guard
from deployments.problems import handle
from memory.engine import Engine
from memory.errors import MnemorayError

_FIRST = "conversation"
"""Routes are matched in order, so the busiest come first."""


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        for path, operations in schema["paths"].items():
            for operation in operations.values():
                operation["security"] = [] if path in OPEN_PATHS else [{"key": []}]
        return schema


def build_app(engine: Engine) -> FastAPI:
    # FastAPI's documentation pages load scripts from outside, so only /openapi.json is served.
    app = _App(
        title="Mnemoray",
        summary="Long-term memory for AI agents",
        version=metadata.version("mnemoray-server"),
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.engine = engine
    for name in sorted((module.name for module in pkgutil.iter_modules(routes.__path__)), key=_FIRST.__ne__):
        app.include_router(import_module(f"{routes.__name__}.{name}").router)
    for error in (MnemorayError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, handle)
    app.add_middleware(Guard, engine=engine)
    return app

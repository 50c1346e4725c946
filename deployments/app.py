"""The HTTP application: every module in routes/ adds its `router`."""

import pkgutil
from importlib import import_module, metadata
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from deployments import routes
from deployments.admission import Admission
from deployments.guard import Guard, is_open
from deployments.observed import Observed
from deployments.problems import handle
from memory.engine import Engine
from memory.errors import MnemorayError

_FIRST = "conversation"
"""Routes are matched in order, so the busiest come first."""


def build_app(engine: Engine) -> FastAPI:
    app = FastAPIOffline(  # FastAPI's own documentation page would load its scripts from outside.
        title="Mnemoray",
        summary="Long-term memory for AI agents",
        version=metadata.version("mnemoray-server"),
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.engine = engine
    for name in sorted((module.name for module in pkgutil.iter_modules(routes.__path__)), key=_FIRST.__ne__):
        app.include_router(import_module(f"{routes.__name__}.{name}").router)
    for error in (MnemorayError, RequestValidationError, HTTPException):
        app.add_exception_handler(error, handle)
    for middleware in (Admission, Guard, Observed):  # From the inside out.
        app.add_middleware(middleware, engine=engine)
    describe = app.openapi
    app.openapi = lambda: _with_security(describe())  # type: ignore[method-assign]
    return app


def _with_security(schema: dict[str, Any]) -> dict[str, Any]:
    """The Guard checks keys before FastAPI sees a request, so FastAPI does not know of them."""
    schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in schema["paths"].items():
        for operation in operations.values():
            operation["security"] = [] if is_open(path) else [{"key": []}]
    return schema

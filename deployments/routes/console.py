"""The console's files, which need no key, and what the console asks about the key that signs in."""

from pathlib import Path
from typing import get_args

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.staticfiles import StaticFiles

from deployments.routing import new_router
from memory.access.caller import Caller
from memory.access.keys import FIRST_TENANT
from memory.engine import Engine
from mnemoray.wire.keys import Scope
from mnemoray.wire.me import Me, SlotShape

FOLDER = Path(__file__).parents[1] / "console"

router = new_router("console", prefix="")
_files = StaticFiles(directory=FOLDER)
_HEADERS = {
    # With Trusted Types and no policy allowed, the browser refuses to parse any string as HTML.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",  # Revalidated, so that an upgrade never mixes old modules with new.
}


@router.get("/v1/me")
def describe_key(engine: Engine, caller: Caller) -> Me:
    """What the calling key may do. Any key may ask."""
    return Me(
        tenant=caller.tenant,
        key_id=caller.key_id,
        scopes=[scope for scope in get_args(Scope) if scope in caller.scopes],
        domains=None if caller.domains is None else sorted(caller.domains),
        one_user=caller.user_ref is not None,
        operator="admin" in caller.scopes and caller.tenant == FIRST_TENANT,
        slots={
            name: SlotShape(several=slot.several, choices=list(slot.choices))
            for name, slot in engine.policies.of(caller.tenant).slots.items()
            if caller.sees(slot.domain)
        },
    )


@router.get("/", include_in_schema=False)
async def to_console() -> Response:
    return RedirectResponse("/console")


@router.get("/console", include_in_schema=False)
@router.get("/console/{path:path}", include_in_schema=False)
async def console_file(request: Request) -> Response:
    response = await _files.get_response(request.path_params.get("path") or "index.html", request.scope)
    response.headers.update(_HEADERS)
    return response

"""The Gateway deployment: the HTTP routes, with the stores in the same process."""

import asyncio
import gc

from fastapi import FastAPI
from ray.serve.handle import DeploymentHandle

from deployments.app import build_app
from deployments.handles import RemoteEncoder, RemotePredictor, RemoteTagger
from deployments.logs import log_as_json
from deployments.near_encoder import nearer
from memory.engine import Engine
from memory.settings import MemorySettings


def remote_engine(
    settings: MemorySettings,
    encoder: DeploymentHandle,
    tagger: DeploymentHandle,
    predictor: DeploymentHandle | None = None,
) -> Engine:
    """Call it on the replica's event loop."""
    # Snapshots are very many objects and no cycles. So young sweeps are kept short, and full ones rare.
    gc.set_threshold(5000, 2, 2000)
    log_as_json()
    loop, timeout_s = asyncio.get_running_loop(), settings.model_timeout_s
    return Engine(
        settings,
        RemoteEncoder(encoder, loop, timeout_s),
        RemoteTagger(tagger, loop, timeout_s),
        predictor=None if predictor is None else RemotePredictor(predictor, loop, timeout_s),
    )


class Gateway:
    def __init__(self, settings: MemorySettings, *models: DeploymentHandle) -> None:
        self.engine = remote_engine(settings, *models)
        self.engine.encoder = nearer(self.engine.encoder, settings)

    def __serve_build_asgi_app__(self) -> FastAPI:
        return build_app(self.engine)

    def __del__(self) -> None:
        """Serve calls this when it stops the replica."""
        if engine := vars(self).pop("engine", None):
            engine.close()

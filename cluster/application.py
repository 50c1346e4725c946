"""Binds the plain classes of `deployments` into one Serve application."""

import asyncio
import os
from collections.abc import Mapping
from typing import Any

import ray
from fastapi import FastAPI
from ray import serve
from ray._private.authentication.authentication_utils import is_token_auth_enabled
from ray.serve.context import _get_global_client
from ray.serve.handle import DeploymentHandle
from ray.serve.schema import ApplicationStatus

from cluster.membership import GPU_LABEL, check_shared
from cluster.serve_config import Arguments, Options, check_gateway_replicas
from cluster.settings import Settings, load_settings
from cluster.tls import HAPROXY, check_node_links, check_tagger_link
from deployments.encoder import Encoder
from deployments.gateway import Gateway
from deployments.keeper import Keeper
from deployments.predictor import Predictor
from deployments.stamped import Stamped
from deployments.tagger import Tagger
from memory.errors import SetupError
from memory.opening import prepare
from memory.vectors.lite import lite_path

CPU_SHARE = 0.1
"""So small that every deployment fits on one core, with room for a training job."""
MODEL_WAIT_S = 120
OFF_GPU_NODES = {"label_selector": {GPU_LABEL: "!true"}, "fallback_strategy": [{"label_selector": {}}]}
"""Unless there is no other node. Serve alone would spread replicas over every node that has a core."""


class Ingress(Gateway):
    """Serve deploys only what the ingress holds a handle to, so this one takes the Keeper's too."""

    async def __init__(  # type: ignore[misc]  # Serve awaits it
        self, settings: Settings, models: list[DeploymentHandle], keeper: DeploymentHandle
    ) -> None:
        # `serve deploy` applies the file's replica counts after `build` has run, so only a replica can see them.
        check_gateway_replicas(settings, serve.get_replica_context().world_size)
        super().__init__(settings, *models)
        # The first requests should not be degraded, but a replica that replaces another must not wait for a dead model.
        application = (await asyncio.to_thread(serve.status)).applications[serve.get_replica_context().app_name]
        if application.status == ApplicationStatus.DEPLOYING:
            await asyncio.wait([asyncio.ensure_future(model.ready.remote()) for model in models], timeout=MODEL_WAIT_S)

    def __serve_build_asgi_app__(self) -> FastAPI:
        app = super().__serve_build_asgi_app__()
        app.add_middleware(Stamped, replica=serve.get_replica_context().replica_id.unique_id)
        return app


def build(arguments: Arguments) -> serve.Application:
    """The builder that ray_config.yaml names. The settings are those in the environment of the Ray cluster."""
    settings = load_settings()
    if not is_token_auth_enabled():
        raise SetupError(
            "Anyone who reaches a replica's port could run code in it; start Ray with RAY_AUTH_MODE=token."
        )
    nodes = [node["NodeManagerAddress"] for node in ray.nodes() if node["Alive"]]
    if len(nodes) > 1:
        check_shared(settings)
        check_node_links(settings, nodes)
    _check_replicas_can_be_reached(nodes)
    check_tagger_link(settings)
    if lite_path(settings):
        raise SetupError("Only `mnemoray up` can share Milvus Lite; set MNEMORAY_MILVUS_URI to a server.")
    prepare(settings, settings.encoder_model)
    return bind(settings, arguments, {}, has_gpus="GPU" in ray.cluster_resources())


def _check_replicas_can_be_reached(nodes: list[str]) -> None:
    """In HAProxy mode replicas listen on the config's host, and are looked for at their node's address."""
    if os.environ.get(HAPROXY) == "1" and set(nodes) != {"127.0.0.1"}:
        client = _get_global_client()
        if client and client.http_config.host in ("127.0.0.1", "localhost"):
            raise SetupError(f"With {HAPROXY}=1, set http_options.host to 0.0.0.0, after `serve shutdown`.")


def bind(
    settings: Settings, arguments: Arguments, overrides: Mapping[str, Options], *, has_gpus: bool
) -> serve.Application:
    gpu_shares = dict(arguments.gpu_shares) if has_gpus else {}
    if settings.tagger in ("span", "endpoint") or (settings.tagger == "auto" and settings.tagger_url):
        gpu_shares.pop("Tagger", None)

    def deployment(name: str, cls: Any, **defaults: Any) -> serve.Deployment:
        resources: Options = {"num_cpus": CPU_SHARE, "num_gpus": gpu_shares.get(name, 0)}
        if has_gpus and not resources["num_gpus"]:
            resources |= OFF_GPU_NODES
        options = overrides.get(name, {})
        if "num_replicas" in options:
            defaults.pop("autoscaling_config", None)
        return serve.deployment(**{"name": name, "ray_actor_options": resources, **defaults, **options})(cls)

    models = [deployment("Encoder", Encoder).bind(settings), deployment("Tagger", Tagger).bind(settings)]
    keeper = deployment("Keeper", Keeper).bind(settings, *models)
    autoscaling = arguments.gateway_autoscaling if settings.redis_url and settings.database_url else None
    gateway = deployment("Gateway", serve.ingress()(Ingress), autoscaling_config=autoscaling)
    return gateway.bind(settings, [*models, deployment("Predictor", Predictor).bind()], keeper)

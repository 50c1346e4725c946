"""Reads ray_config.yaml without importing Ray."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cluster.settings import Settings
from memory.errors import SetupError

BUNDLED = Path(__file__).parents[1] / "ray_config.yaml"

Options = dict[str, Any]
"""Keyword arguments for Serve, which checks them."""


class Arguments(BaseModel):
    """The application's `args`."""

    model_config = ConfigDict(extra="forbid")

    gpu_shares: dict[str, float] = Field(default_factory=dict)
    gateway_autoscaling: Options | None = None


class ApplicationConfig(BaseModel):
    name: str
    args: Arguments = Field(default_factory=Arguments)
    logging_config: Options | None = None
    deployments: list[Options] = Field(default_factory=list)

    def options_by_name(self) -> dict[str, Options]:
        return {options["name"]: options for options in self.deployments}


class ServeConfig(BaseModel):
    http_options: Options = Field(default_factory=dict)
    logging_config: Options | None = None
    applications: tuple[ApplicationConfig]


def read_config(path: Path, settings: Settings) -> ServeConfig:
    """The settings' host and port come before the file's, where they were set."""
    try:
        config = ServeConfig.model_validate(yaml.safe_load(path.read_bytes()))
    except (OSError, yaml.YAMLError, ValidationError) as error:
        raise SetupError(f"{path} is not a Serve config for Mnemoray: {' '.join(str(error).split())}") from None
    for name in ("host", "port"):
        if name in settings.model_fields_set or name not in config.http_options:
            config.http_options[name] = getattr(settings, name)
    # Replicas listen on this host too, and HAProxy looks for them on loopback.
    if config.http_options["host"] not in ("127.0.0.1", "localhost", "0.0.0.0"):
        raise SetupError("The host must be 127.0.0.1 (this machine only) or 0.0.0.0 (every interface).")
    gateway = config.applications[0].options_by_name().get("Gateway", {})
    check_gateway_replicas(settings, gateway.get("num_replicas", 1))
    check_gateway_replicas(settings, (gateway.get("autoscaling_config") or {}).get("max_replicas", 1))
    return config


def check_gateway_replicas(settings: Settings, replicas: int | str | None) -> None:
    if replicas not in (None, 1) and not settings.redis_url:
        raise SetupError(
            "On embedded stores sessions live in the Gateway's own memory, so it can have only one replica; "
            "set MNEMORAY_REDIS_URL to run more."
        )

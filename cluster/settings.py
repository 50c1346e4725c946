"""Every setting, read once from the environment."""

from pathlib import Path
from typing import Any

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from memory.errors import SetupError
from memory.settings import MemorySettings
from models.settings import ModelSettings

PREFIX = "MNEMORAY_"


class Settings(BaseSettings, MemorySettings, ModelSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, protected_namespaces=())

    host: str = "127.0.0.1"
    """Where `mnemoray up` listens: 127.0.0.1, or 0.0.0.0 for every interface."""
    port: int = Field(8420, ge=1, le=65535)
    """The port that `mnemoray up` listens on."""
    tls_cert: Path | None = None
    """A certificate chain (PEM). With it, `mnemoray up` serves TLS 1.3 and nothing older."""
    tls_key: Path | None = None
    """That certificate's private key (PEM, unencrypted)."""

    # Replicas run in another working folder, so every path is made absolute here.

    @field_validator("*")
    @classmethod
    def _absolute_path(cls, value: Any) -> Any:
        return value.expanduser().absolute() if isinstance(value, Path) else value

    @field_validator("encoder_model", "reranker_model", "tagger_model")
    @classmethod
    def _absolute_model(cls, name: str) -> str:
        return str(Path(name).resolve()) if Path(name).is_dir() else name

    @field_validator("artifacts_uri")
    @classmethod
    def _absolute_folder(cls, uri: str | None) -> str | None:
        return str(Path(uri).expanduser().absolute()) if uri and "://" not in uri else uri

    @field_validator("domain_encoders")
    @classmethod
    def _absolute_models(cls, names: dict[str, str]) -> dict[str, str]:
        return {domain: cls._absolute_model(name) for domain, name in names.items()}

    @field_validator("database_url", "keys_url", "milvus_uri")
    @classmethod
    def _absolute_file(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        scheme = "sqlite:///" if url.get_secret_value().startswith("sqlite:///") else ""
        file = url.get_secret_value().removeprefix(scheme)
        return SecretStr(f"{scheme}{Path(file).absolute()}") if scheme or ":" not in file else url


def load_settings(**overrides: Any) -> Settings:
    """Overrides that are None are left to the environment. An error names the setting, never its value."""
    try:
        return Settings(**{name: value for name, value in overrides.items() if value is not None})
    except ValidationError as error:
        faults = (f"{PREFIX}{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise SetupError("; ".join(faults)) from None
    except SettingsError as error:
        raise SetupError(f"A setting is not valid JSON: {error}") from None

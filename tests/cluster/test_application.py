"""The settings, the config and what is built from them."""

import re
from pathlib import Path

import pytest
import yaml
from ray.serve._private.build_app import build_app
from ray.serve.schema import ServeDeploySchema

from cluster.application import bind
from cluster.serve_config import BUNDLED, read_config
from cluster.settings import Settings


def deployments(has_gpus=False, **settings):
    settings = Settings(**settings)
    (config,) = read_config(BUNDLED, settings).applications
    application = bind(settings, config.args, config.options_by_name(), has_gpus=has_gpus)
    built = build_app(application, name="test", make_deployment_handle=lambda *_: None)
    return {deployment.name: deployment for deployment in built.deployments}


def test_serve_accepts_the_config_and_it_names_every_deployment():
    (application,) = ServeDeploySchema.model_validate(yaml.safe_load(BUNDLED.read_text())).applications
    assert {deployment.name for deployment in application.deployments} == set(deployments())


@pytest.mark.parametrize(
    ("has_gpus", "tagger", "expected"),
    [(False, "auto", set()), (True, "auto", {"Encoder", "Tagger"}), (True, "span", {"Encoder"})],
)
def test_gpus_are_asked_for_only_where_there_are_some_and_a_model_needs_them(has_gpus, tagger, expected):
    built = deployments(has_gpus, tagger=tagger)
    assert {name for name, deployment in built.items() if deployment.ray_actor_options["num_gpus"]} == expected


def test_the_gateway_autoscales_only_on_shared_stores():
    assert deployments()["Gateway"].num_replicas == 1
    shared = deployments(redis_url="redis://cache", database_url="postgresql://db")["Gateway"]
    assert shared._deployment_config.autoscaling_config.max_replicas > 1


def test_relative_paths_are_fixed_where_the_command_was_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    settings = Settings(data_dir="data", encoder_model="mine", keys_url="sqlite:///keys.db", milvus_uri="http://m:1")
    assert (settings.data_dir, settings.encoder_model) == (tmp_path / "data", str(tmp_path / "mine"))
    assert settings.keys_url.get_secret_value() == f"sqlite:///{tmp_path}/keys.db"
    assert settings.milvus_uri.get_secret_value() == "http://m:1"


def test_the_docs_list_every_setting():
    page = (Path(__file__).parents[2] / "docs" / "configuration.md").read_text()
    assert set(re.findall(r"^\| `MNEMORAY_(\w+)`", page, re.M)) == {name.upper() for name in Settings.model_fields}

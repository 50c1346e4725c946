"""The whole installation's metrics, in Prometheus's text format."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Literal

import msgspec
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from memory.access.caller import Caller
from memory.access.keys import require_operator
from memory.engine import Engine
from memory.observability.gauges import live_gauges
from memory.observability.meter import BOUNDS, Series

PREFIX = "mnemoray_"


class Described(msgspec.Struct, forbid_unknown_fields=True):
    type: Literal["counter", "gauge", "histogram"]
    help: str
    labels: list[str] = []
    zeros: list[Series] = []


@cache
def catalogue() -> dict[str, Described]:
    return msgspec.yaml.decode(Path(__file__).with_name("metrics.yaml").read_bytes(), type=dict[str, Described])


def scrape(engine: Engine, caller: Caller) -> bytes:
    require_operator(caller)
    return generate_latest(_Reading(engine.meter.totals() | dict(live_gauges(engine))))


@dataclass
class _Reading:
    values: Mapping[Series, float]

    def collect(self) -> Iterator[Metric]:
        for name, described in catalogue().items():
            own = {series[1:]: value for series, value in sorted(self.values.items()) if series[0] == name}
            if described.type == "histogram":
                yield _histogram(name, described, own)
                continue
            kind = CounterMetricFamily if described.type == "counter" else GaugeMetricFamily
            family = kind(PREFIX + name, described.help, labels=described.labels)
            for labels, value in (dict.fromkeys(described.zeros, 0.0) | own).items():
                family.add_metric(labels, value)
            yield family


def _histogram(name: str, described: Described, values: Mapping[Series, float]) -> Metric:
    parts: defaultdict[Series, dict[str, float]] = defaultdict(dict)
    for series, value in values.items():
        parts[series[:-1]][series[-1]] = value
    family = HistogramMetricFamily(PREFIX + name, described.help, labels=described.labels)
    for labels, part in parts.items():
        counts = accumulate(part.get(bound, 0) for bound in BOUNDS)
        family.add_metric(labels, list(zip(BOUNDS, counts, strict=True)), part.get("sum", 0))
    return family

import json
import re
import subprocess
from pathlib import Path

import yaml

from memory.observability.exposition import catalogue
from tests.servers import require

ROOT = Path(__file__).parents[2]
ALERTS = ROOT / "deploy/prometheus/alerts.yaml"
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
PANELS = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())["panels"]
QUERIES = [target["expr"] for panel in PANELS for target in panel.get("targets", [])]
REMEMBER = 'requests_total{route="POST:/v1/remember",status="%d"}'

# For each alert, series that are on either side of its threshold. `+N` is a counter that gains N a minute.
CASES = {
    "LoadsFailing": {"loads_total": "+10000", "failed_loads_total": ("+4", "+6")},
    "WritesSlow": {
        'write_seconds_bucket{le="1.5"}': ("+995", "+985"),
        'write_seconds_bucket{le="2.5"}': "+1000",
        'write_seconds_bucket{le="+Inf"}': "+1000",
    },
    "WritesFailing": {REMEMBER % 200: "+10000", REMEMBER % 503: ("+9", "+11")},
    "Overloaded": {'refusals_total{reason="overloaded"}': ("+0", "+1")},
    "WritesDeferred": {"deferred_writes_total": ("+0", "+1")},
    "KeeperSilent": {"keeper_seen_timestamp_seconds": ("+60", 0)},
    "QueueBehind": {"queue_lag_seconds": (290, 310)},
    "EntityMismatch": {"entity_mismatch_ratio": (0.00009, 0.00011)},
    "AuditBroken": {"audit_faults": (0, 1)},
    "PreferenceRecallLow": {"preference_recall": (0.96, 0.94), "sampled_preferences": 50},
    "ConfidenceLow": {"mean_confidence": (0.76, 0.74), "sampled_facts": 50},
    "RedisFull": {"redis_memory_ratio": (0.84, 0.86)},
    "RedisDown": {"redis_up": (1, 0)},
    "MilvusBusy": {"milvus_searches_total": ("+354000", "+366000")},
    "SqlSlow": {'sql_statements_total{speed="quick"}': "+10000", 'sql_statements_total{speed="slow"}': ("+9", "+11")},
    "DiskFull": {"disk_free_ratio": (0.11, 0.09)},
    "ReturnRateFell": {"next_day_return_ratio": (0.4, "0.4x60 0.1x100"), "return_cohort_users": 500},
    "FirstRepliesPoor": {"first_reply_relevance": (4.3, 4.1), "first_reply_ratings": 50},
}


def promtool(*arguments, **options):
    result = subprocess.run([require("promtool"), *arguments], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def scenario(alert, fires):
    """Two instances report the same totals, as two replicas do."""
    series = []
    for name, sides in CASES[alert].items():
        value = str(sides[fires] if isinstance(sides, tuple) else sides)
        values = value if "x" in value else f"0{value}x160" if value[0] == "+" else f"{value}+0x160"
        metric, _, labels = name.rstrip("}").partition("{")
        series += [{"series": f'mnemoray_{metric}{{instance="{one}",{labels}}}', "values": values} for one in "ab"]
    firing = f'count(ALERTS{{alertname="Mnemoray{alert}",alertstate="firing"}}) or vector(0)'
    check = {"expr": firing, "eval_time": "150m", "exp_samples": [{"labels": "{}", "value": int(fires)}]}
    return {"interval": "1m", "input_series": series, "promql_expr_test": [check]}


def test_each_alert_fires_just_past_its_threshold_and_not_before(tmp_path):
    assert {rule["alert"] for rule in RULES if "alert" in rule} == {f"Mnemoray{name}" for name in [*CASES, "Down"]}
    tests = [scenario(alert, fires) for alert in CASES for fires in (False, True)]
    suite = {"rule_files": [str(ALERTS)], "evaluation_interval": "5m", "tests": tests}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump(suite))
    promtool("test", "rules", tmp_path / "suite.yaml")


def test_prometheus_accepts_the_config_the_rules_and_the_dashboards_queries(tmp_path):
    rules = [{"record": f"panel{number}", "expr": query} for number, query in enumerate(QUERIES)]
    (tmp_path / "panels.yaml").write_text(yaml.safe_dump({"groups": [{"name": "panels", "rules": rules}]}))
    promtool("check", "rules", ALERTS, tmp_path / "panels.yaml")
    promtool("check", "config", "--syntax-only", ALERTS.with_name("prometheus.yaml"))


def test_rules_and_panels_use_only_metrics_that_exist_and_runbooks_that_exist():
    suffixes = {"counter": "_total", "histogram": "_bucket", "gauge": ""}
    known = {f"mnemoray_{name}{suffixes[one.type]}" for name, one in catalogue().items()}
    known |= {rule["record"] for rule in RULES if "record" in rule}
    assert set(re.findall(r"mnemoray[_:][\w:]+", " ".join(QUERIES + [rule["expr"] for rule in RULES]))) <= known
    manual = (ROOT / "docs/operations.md").read_text()
    anchors = {re.sub(r"[^\w-]", "", title.lower().replace(" ", "-")) for title in re.findall(r"#+ (.*)", manual)}
    for rule in (rule for rule in RULES if "alert" in rule):
        assert rule["annotations"]["runbook"].split("#")[1] in anchors
        assert f"`{rule['alert'].removeprefix('Mnemoray')}`" in manual

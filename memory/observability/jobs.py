"""The Keeper's part in the metrics."""

from memory.engine import Engine
from memory.observability.auditing import verify_all_audits
from memory.observability.feedback import drop_old_feedback
from memory.observability.returns import measure_returns
from memory.observability.sampling import sample_quality
from memory.upkeep.schedule import Job


def report(engine: Engine) -> None:
    engine.meter.set({("keeper_seen_timestamp_seconds",): engine.clock().timestamp()})
    engine.meter.flush()


JOBS = [
    Job("heartbeat", report, cron="* * * * *"),
    Job("quality sample", sample_quality, cron="25 * * * *"),
    Job("return rate", measure_returns, cron="0 0 * * *"),
    Job("audit verification", verify_all_audits, cron="10 4 * * *"),
    Job("old feedback", drop_old_feedback, cron="50 1 * * *"),
]

from contextlib import suppress

import pytest

from memory.errors import UnavailableError
from memory.upkeep import schedule
from memory.upkeep.schedule import LEASE, Job, run_if_due
from tests.servers import wait_until


def yearly(app, run):
    """A job that is due now, and then not for months."""
    job = Job("yearly", run, cron=f"0 0 1 {(app.clock().month + 5) % 12 + 1} *")
    assert not run_if_due(app.engine, job)
    app.clock.advance(days=200)
    return job


@pytest.mark.parametrize(("error", "runs"), [(UnavailableError, 2), (ValueError, 1)])
def test_a_job_is_tried_again_soon_after_an_outage_but_not_after_a_fault_of_its_own(app, error, runs):
    started = []

    def run(_):
        started.append(True)
        raise error

    job = yearly(app, run)
    for _ in range(2):
        with suppress(error):
            run_if_due(app.engine, job)
        app.clock.offset += LEASE * 2
    assert len(started) == runs


def test_no_second_keeper_starts_a_job_that_outlasts_its_lease(app, monkeypatch):
    monkeypatch.setattr(schedule, "RENEW_S", 0.01)

    def run(engine):
        app.clock.offset += LEASE * 2
        wait_until(lambda: engine.database.row(schedule.schedules.select()).due_at > app.clock(), 5)
        assert not run_if_due(engine, job)

    job = yearly(app, run)
    assert run_if_due(app.engine, job)

"""No query of a busy route, or of a job that runs every second, reads a table that grows with the users."""

import re
import sqlite3

from sqlalchemy import Engine, event

from memory.stores.keyring import key_metadata
from memory.stores.schema import metadata
from memory.upkeep.schedule import all_jobs


def test_no_busy_query_reads_a_whole_table_of_users_rows(app):
    ran = {}

    def note(connection, cursor, statement, values, context, many):
        is_head_of_queue = "LIMIT" in statement and "WHERE" not in statement
        if re.match("SELECT|UPDATE|DELETE", statement) and not is_head_of_queue:
            ran[connection.engine.url.database, statement] = values[0] if many else values

    event.listen(Engine, "before_cursor_execute", note)
    try:
        web = app.replica().admin
        web.say("I live in Porto.", "I'm allergic to peanuts.", session_id="s")
        web.say("I moved to Lyon.", session_id="s")
        web.context(), web.context(), web.context(query="where do I live", session_id="s"), web.recall("peanuts")
        first = web.memories()[0]["id"]
        web.call("GET", f"/v1/memories/{first}/history")
        web.call("DELETE", f"/v1/memories/{first}")
        for job in all_jobs():
            if job.cron is None:
                job.run(app.engine)
    finally:
        event.remove(Engine, "before_cursor_execute", note)

    tables = [*metadata.tables.values(), *key_metadata.tables.values()]
    growing = {table.name for table in tables if {"owner", "epoch"} & set(table.c.keys())}
    scans = []
    for (path, statement), values in ran.items():
        plan = sqlite3.connect(path).execute(f"EXPLAIN QUERY PLAN {statement}", values)
        scans += [(step, statement) for *_, step in plan if step.startswith("SCAN") and step.split()[1] in growing]
    assert len(ran) > 20
    assert not scans, "\n".join(map(str, scans))

"""PostgreSQL's policies. A session that has not said whose rows it wants sees none."""

from sqlalchemy import Connection, inspect, text

POLICY = "walls"
_WALLED_BY = {"tenant", "owner"}
_GUARDED = text(
    "SELECT relname FROM pg_class JOIN pg_policy ON polrelid = pg_class.oid "
    "WHERE relrowsecurity AND relforcerowsecurity AND polname = :policy AND pg_table_is_visible(pg_class.oid)"
)


def unguarded_tables(connection: Connection) -> dict[str, set[str]]:
    """Those that should have the policy and do not, each with the columns that say whose a row is."""
    guarded = set(connection.scalars(_GUARDED, {"policy": POLICY}))
    tables = inspect(connection).get_multi_columns().items()
    walled = {name: _WALLED_BY & {column["name"] for column in columns} for (_, name), columns in tables}
    return {name: columns for name, columns in walled.items() if columns and name not in guarded}


def guard_tables(connection: Connection, ours: set[str]) -> None:
    """A migration that adds a table calls this again. FORCE binds the tables' owner too, which is our own role."""
    for name, columns in unguarded_tables(connection).items():
        if name not in ours:
            continue
        table = connection.dialect.identifier_preparer.quote(name)
        of_tenant = f"EXISTS (SELECT FROM users WHERE users.epoch = {table}.owner AND users.tenant = {_wall('tenant')})"
        rules = [_unless_every("tenant", f"tenant = {_wall('tenant')}" if "tenant" in columns else of_tenant)]
        if "owner" in columns:
            rules.append(_unless_every("owner", f"owner = {_wall('owner')}"))
        connection.exec_driver_sql(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        connection.exec_driver_sql(f"CREATE POLICY {POLICY} ON {table} USING ({' AND '.join(rules)})")


def role_is_exempt(connection: Connection) -> bool:
    return bool(connection.scalar(text("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")))


def _wall(name: str) -> str:
    """A subquery, so that it is read once for each statement and not for each row."""
    return f"(SELECT current_setting('mnemoray.{name}', true))"


def _unless_every(name: str, rule: str) -> str:
    """With OR the planner would expect almost no row to pass, and give up the indexes that paging relies on."""
    return f"CASE WHEN {_wall(name)} = '*' THEN true ELSE {rule} END"

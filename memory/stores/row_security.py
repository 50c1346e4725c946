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
        connection.exec_driver_sql(f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY")
        connection.exec_driver_sql(f"CREATE POLICY {POLICY} ON {table} USING ({_rule(table, columns)})")


def role_is_exempt(connection: Connection) -> bool:
    return bool(connection.scalar(text("SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = current_user")))


def _rule(table: str, columns: set[str]) -> str:
    tenant, owners = _wall("tenant"), _wall("owner")
    if "tenant" in columns:
        rules = {tenant: f"tenant = {tenant}"}
    else:
        of_tenant = f"EXISTS (SELECT FROM users WHERE users.epoch = {table}.owner AND users.tenant = {tenant})"
        rules = {tenant: _unless_unowned(tenant, of_tenant)}
    if "owner" in columns:
        rules[owners] = _unless_unowned(owners, f"owner = ANY (string_to_array({owners}, ','))")
    # With OR the planner would expect almost no row to pass, and give up the indexes that paging relies on.
    return " AND ".join(f"CASE WHEN {wall} = '*' THEN true ELSE {rule} END" for wall, rule in rules.items())


def _wall(name: str) -> str:
    """A subquery, so that it is read once for each statement and not for each row."""
    return f"(SELECT current_setting('mnemoray.{name}', true))"


def _unless_unowned(wall: str, rule: str) -> str:
    """A row whose owner is null, such as the position of a deleted upstream row, holds nothing of anyone's."""
    return f"CASE WHEN owner IS NULL THEN {wall} <> '' ELSE {rule} END"

from sqlalchemy import Column, Integer, MetaData, String, Table

from memory.erasure.coverage import UNOWNED, all_tables
from memory.stores.schema import metadata


def uncovered(tables: MetaData) -> list[str]:
    """An owned table needs a primary key to be deleted in batches, and an index led by `owner` for them to be quick."""

    def covered(table: Table) -> bool:
        if "owner" not in table.c:
            return table.name in UNOWNED
        keys = [table.primary_key.columns, *(index.columns for index in table.indexes)]
        leads = [next(iter(columns), None) for columns in keys]
        return leads[0] is not None and any(column is table.c.owner for column in leads)

    return sorted(table.name for table in tables.tables.values() if not covered(table))


def test_every_table_is_erased_by_owner_or_declared_free_of_personal_data():
    assert UNOWNED.keys() <= {table.name for table in all_tables()}
    assert uncovered(metadata) == [], "Give it an indexed `owner`, or say in coverage.py why it needs none."


def test_a_new_table_that_erasure_would_miss_is_found():
    tables = MetaData()
    Table("no_owner", tables, Column("id", Integer, primary_key=True))
    Table("no_index", tables, Column("id", Integer, primary_key=True), Column("owner", String))
    Table("no_key", tables, Column("owner", String, index=True))
    Table("good", tables, Column("owner", String, primary_key=True))
    assert uncovered(tables) == ["no_index", "no_key", "no_owner"]

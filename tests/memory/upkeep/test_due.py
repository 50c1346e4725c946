from contextlib import suppress

import pytest
from cryptography.exceptions import InvalidTag

from memory.stores.schema import records
from memory.upkeep.due import each_due
from memory.upkeep.expiry import expire


@pytest.mark.parametrize("page", [2, 100])
def test_a_damaged_record_keeps_no_other_user_waiting(app, page):
    damaged, *_ = app.admin.add("A kite", "A drum", "A sledge", user="first")
    app.admin.add("A lamp", user="second")
    with app.engine.database.transaction() as connection:
        connection.execute(records.update().filter_by(id=damaged["id"]).values(sealed=bytes(64)))
    app.clock.advance(days=800)
    keeper = app.replica().engine
    with pytest.raises(InvalidTag):
        each_due(keeper, "expire", expire, page)
    with suppress(InvalidTag):
        each_due(keeper, "expire", expire, page)
    keeper.close()
    assert [memory["text"] for memory in app.admin.memories("second", status="archived")] == ["A lamp"]

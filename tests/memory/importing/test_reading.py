import json
from datetime import UTC, datetime

import pytest

from memory.errors import InvalidError
from memory.importing.entries import Interpreter
from memory.importing.reading import read_entries
from memory.importing.rows import LineError, read_text
from memory.importing.times import read_time

SLOTS = {"name": False, "residence": False, "phone": False, "allergy": True}
TABLE = 'user_id,name,residence,allergy\n007,Nan,"Porto, Portugal",nuts|soy\n张三,,杭州,\n'
ROWS = [
    {"memory": "Keeps bees", "user_id": "ana", "created_at": "2024-07-20T08:30:00Z"},
    {"memory": "喝茶", "user_id": "b"},
]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding=None, columns=None, **options):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_entries(read_text(tmp_path / "file", encoding), Interpreter(SLOTS, **options), columns or {})

    return read


def meant(contents):
    assert contents.refused == []
    return [(entry.user_id, entry.content) for entry in contents.entries]


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r"),
        TABLE.replace(",", "\t").replace("Porto\t", "Porto,").encode("utf-16"),
        "sep=;\n" + TABLE.replace(",", ";").replace("Porto;", "Porto,"),
        "Customers, March\n\n" + TABLE.replace("\n", ",,\n") + ",,,\n\n",
        TABLE.replace("user_id,name,residence", " User ID , 姓名, City").replace(",,杭", ",N/A,杭"),
        TABLE.replace("\n张三", "\nuser_id,name,residence,allergy\n张三"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    assert [(user, new.slot, new.value) for user, new in meant(read(saved))] == [
        ("007", "name", "Nan"),
        ("007", "residence", "Porto, Portugal"),
        ("007", "allergy", "nuts"),
        ("007", "allergy", "soy"),
        ("张三", "residence", "杭州"),
    ]


@pytest.mark.parametrize(
    "saved",
    [
        *(json.dumps({name: ROWS, "count": 2}, indent=2) for name in ("results", "memories", "records")),
        json.dumps(ROWS, ensure_ascii=False).encode("utf-16"),
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, ROWS)),
        "\n".join(json.dumps({"results": [row]}) for row in ROWS),
    ],
)
def test_mem0s_json_reads_the_same_in_every_wrapping(read, saved):
    assert meant(read(saved)) == meant(read(json.dumps(ROWS)))
    assert [new.text for _, new in meant(read(saved))] == ["Keeps bees", "喝茶"]


def test_each_refused_object_is_named_by_the_line_where_it_starts(read):
    rows = [ROWS[1], {"memory": "Nobody's"}, {"user_id": "a"}, ROWS[0] | {"created_at": "soon"}]
    contents = read(json.dumps(rows, indent=1))
    assert [refusal.line for refusal in contents.refused] == [6, 9, 12] and len(contents.entries) == 1
    assert len(read(json.dumps(rows), user_id="ana").entries) == 2


def test_what_has_expired_or_was_replaced_is_not_brought_back(read):
    contents = read(json.dumps([ROWS[0] | {"expiration_date": "2020-01-01"}, ROWS[1] | {"status": "superseded"}]))
    assert (contents.entries, contents.skipped) == ([], 2)


def test_a_row_that_a_spreadsheet_or_a_stray_comma_spoilt_is_refused(read):
    contents = read("user_id,phone\n1.23457E+17,555 0100\nana,1.38E+10\nbob,555,0100\n")
    assert [refusal.line for refusal in contents.refused] == [2, 3, 4] and contents.entries == []


def test_a_column_that_is_no_slot_is_named_unless_it_is_mapped_or_ignored(read):
    table = "user_id,name,Town,Role,Status\n7.0,Ana,Porto,manager,pending\n"
    assert read(table).ignored == {"Town", "Role", "Status"}
    contents = read(table, columns={"town": "residence", "Role": ""})
    assert [(user, new.slot) for user, new in meant(contents)] == [("7", "name"), ("7", "residence")]
    assert contents.ignored == {"Status"}


def test_a_date_that_reads_one_way_only_settles_the_files_others(read):
    table = "user_id,name,date\na,Ana,02/03/2026\nb,Bob,25/03/2026\n"
    assert [new.valid_from.month for _, new in meant(read(table))] == [3, 3]
    assert [refusal.line for refusal in read(table + "c,Cy,03/25/2026\n").refused] == [2]


def test_a_message_keeps_its_id_however_the_file_spells_it(read):
    spellings = ("I live in Évora", "2026-03-02T09:00:00Z"), ("I live in\xa0E\u0301vora", "2026-03-02T14:30:00+05:30")
    rows = [json.dumps({"user_id": "a", "role": "user", "content": text, "time": at}) for text, at in spellings]
    first, second = (read(row).entries[0].content.id for row in rows)
    assert first == second != read("\n".join(rows)).entries[1].content.id


def test_a_legacy_encoding_is_asked_for_and_never_guessed(read):
    with pytest.raises(InvalidError, match="line 3: is not UTF-8"):
        read(TABLE.encode("gb18030"))
    assert meant(read(TABLE.encode("gb18030"), "gb18030")) == meant(read(TABLE))


@pytest.mark.parametrize("broken", [json.dumps(ROWS, indent=1)[:-9], "[" * 100_000, 'user_id,name\na,"b\nc,d\n', ""])
def test_a_broken_file_is_refused_whole(read, broken):
    with pytest.raises(LineError):
        read(broken)


@pytest.mark.parametrize(
    "written",
    [
        1772460000,
        "1772460000000",
        "2026-03-02 14:00:00+00:00",
        "2026/3/2 14:00 UTC",
        "Mon, 2 Mar 2026 22:00:00 GMT+8",
        "March 2, 2026 2:00 PM Z",
        "2026年3月2日 下午2:00 UTC",
    ],
)
def test_a_time_is_read_as_people_write_it(written):
    assert read_time(written, None) == datetime(2026, 3, 2, 14, tzinfo=UTC)


def test_a_time_that_is_ambiguous_or_partial_is_never_guessed():
    with pytest.raises(InvalidError, match="--date-order"):
        read_time("02/03/2026", None)
    assert [read_time("02/03/2026", order).month for order in ("dmy", "mdy")] == [3, 2]
    for written in ("March 2026", "14:00", "46083", "2026-03-02 14:00 CST"):
        with pytest.raises(InvalidError, match="cannot be read"):
            read_time(written, None)

import pytest

from memory.errors import InvalidError
from memory.policy.document import MAX_BYTES, read_yaml


def test_a_file_saved_on_windows_reads_the_same():
    assert read_yaml("\ufeffa:\r\n  - 退款\r\n") == {"a": ["退款"]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: &a [1]\nb: [*a, *a]", "Line 2.*aliases"),
        ("[" * 20 + "]" * 20, "nested"),
        ("[" + "1," * 30_000 + "]", "items"),
        ("a" * (MAX_BYTES + 1), "larger"),
        ("a: 1\na: 2", "Line 2.*repeated"),
        ("a: 1\n b: 2", "line 2"),
        ('a: "\\d"', "single quotes"),
        ("a: !!python/name:os.getcwd", "constructor"),
        ("a: 2024-13-45", "quotes"),
        ("a: !!set x", "not valid"),
        ("a: \x00", "control character"),
        ("a: \ud800", "UTF-8"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_a_bad_document_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidError, match=cause):
        read_yaml(text)

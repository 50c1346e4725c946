"""Files as people save them, as rows with their line numbers. A row that cannot be read is yielded as its error."""

import csv
import io
import json
import json.scanner
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from memory.errors import InvalidError

MAX_FILE_MB = 512
_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 20

Row = tuple[int, dict[str, Any]]


class LineError(Exception):
    def __init__(self, line: int, cause: str) -> None:
        self.line, self.cause = line, f"{cause.removesuffix('.')}."
        super().__init__(f"line {line}: {self.cause}")


def read_text(path: Path, encoding: str | None = None, fix: str = "Save the file as CSV UTF-8") -> str:
    """By default UTF-8, or what its byte order mark says."""
    try:
        with path.open("rb") as file:
            content = file.read((MAX_FILE_MB << 20) + 1)
        if len(content) > MAX_FILE_MB << 20:
            raise InvalidError(f"{path} is larger than {MAX_FILE_MB} MiB. Split it.")
        return content.decode(encoding or json.detect_encoding(content)).removeprefix("\ufeff")
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from None
    except LookupError:
        raise InvalidError(f"{encoding} is not the name of an encoding, such as gb18030 or cp1252.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InvalidError(f"{path}, line {line}: is not {encoding or 'UTF-8'}. {fix}.") from None


def json_lines(text: str, what: str) -> Iterator[Row | LineError]:
    """`what` is the name of the thing on each line."""
    for line, written in enumerate(io.StringIO(text, newline=None), 1):
        if not (written := written.lstrip("\ufeff").strip()):
            continue
        try:
            row = json.loads(written)
        except (ValueError, RecursionError) as error:
            yield LineError(line, f"is not JSON ({_cause(error)}); a {what} must be whole on one line")
        else:
            not_an_object = f"is not a JSON object; write one {what} on each line"
            yield (line, row) if isinstance(row, dict) else LineError(line, not_an_object)


class Located(dict[str, Any]):
    """A JSON object that knows where it starts."""

    line = 1


def json_document(text: str) -> Any:
    """Its objects are `Located`."""
    text = io.StringIO(text, newline=None).read()
    ends = list(_line_ends(text))

    def located(source: tuple[str, int], *options: Any) -> tuple[Located, int]:
        fields, end = json.decoder.JSONObject(source, *options)  # type: ignore[attr-defined]
        found = Located(fields)
        found.line = bisect_left(ends, source[1] - 1) + 1
        return found, end

    decoder: Any = json.JSONDecoder()
    decoder.parse_object = located
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except (ValueError, RecursionError) as error:
        raise LineError(getattr(error, "lineno", 1), f"is not JSON ({_cause(error)})") from None


def csv_rows(
    text: str, meaning: Callable[[str], str | None], is_header: Callable[[Sequence[str]], bool], columns: str
) -> Iterator[Row | LineError]:
    """The header is the first line whose cells' meanings satisfy `is_header`; `columns` says in words which do."""
    lines = io.StringIO(text, newline="").readlines()
    above, delimiter, header = _header(lines, meaning, is_header, columns)
    reader = csv.reader(lines[above + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    line, width = above + 2, max(index for index, name in enumerate(header, 1) if name)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[width:]):
                yield LineError(line, f"has more cells than the header; put text with a {delimiter!r} in quotes")
            elif any(cells) and [cell.lstrip("\ufeff") for cell in cells] != header:
                yield line, dict(zip(header, cells, strict=False))
            line = above + 2 + reader.line_num
    except csv.Error:  # Nothing after it can be trusted.
        raise LineError(line, 'has a quote that is not closed, or a cell too long; write a quote as ""') from None


def _header(
    lines: list[str], meaning: Callable[[str], str | None], is_header: Callable[[Sequence[str]], bool], columns: str
) -> tuple[int, str, list[str]]:
    """How many lines stand above it, its delimiter, and its cells."""
    for above, written in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            if is_header(names := [name for cell in cells if (name := meaning(cell))]):
                if len(set(names)) < len(names):
                    raise LineError(above + 1, f"two columns both mean {max(names, key=names.count)}; remove one")
                return above, delimiter, [cell.strip() for cell in cells]
    raise LineError(1, f"no header was found. Name the columns: {columns}")


def _line_ends(text: str) -> Iterator[int]:
    end = -1
    while (end := text.find("\n", end + 1)) >= 0:
        yield end


def _cause(error: Exception) -> str:
    return getattr(error, "msg", "it is too deep or too long")

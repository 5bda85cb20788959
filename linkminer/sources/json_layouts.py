"""Where each exporter puts the records in its JSON. Records are cut out whole, and decoded later."""

import re
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Raw

from linkminer import lenient_json
from linkminer.dates import utc_time
from linkminer.editorjs.documents import CONTENT_FIELDS, SUBCOLLECTION_KEYS
from linkminer.editorjs.stored_forms import is_block
from linkminer.records import Record
from linkminer.sources.collections import split_path
from linkminer.sources.field_names import DATES, IDS, SUBJECTS, comparable

Fields = dict[str, Raw]
Placed = tuple[str, Raw]

_object = msgspec.json.Decoder(Fields).decode
_array = msgspec.json.Decoder(list[Raw]).decode
_OPENING = re.compile(rb"\s*(.?)", re.S)
_NAMING = frozenset(IDS + SUBJECTS + DATES)
_SAMPLE = 5  # records looked at to learn an export's layout


def records_in(data: bytes, name: str, stem: str) -> Iterator[Record]:
    """The records of a file that is one strict JSON value. Raises msgspec.DecodeError at once if it is not."""
    whole, top = Raw(data), msgspec.json.decode(data, type=list[Raw] | Fields | str)
    if isinstance(top, list) and not _is_content(top):
        return records_in_sequence(_numbered(top), name)
    if isinstance(top, dict) and (fields := top):
        if "documents" in fields and _is_typed(_fields(next(iter(_items(fields["documents"])), Raw(b"0")))):
            return records_in_sequence([("", whole)], name)
        if _string(_fields(fields.get("meta")).get("app")).lower() == "firefoo" and "data" in fields:
            return _firefoo(fields, name)
        if _is_typed(fields):
            return records_in_sequence([("record 1", whole)], name)
        if fields.keys() == {"__collections__"}:
            return _subcollections(fields, name, "")
        if not _is_record(fields) or _wraps_records(fields):
            return _container(fields, name, "")
        return _with_subcollections(Record("json_file", bytes(whole), name, file_name=stem), fields, name)
    return iter([Record("json_file", bytes(whole), name, file_name=stem)])


def records_in_sequence(values: Sequence[Placed], name: str, collection: str = "") -> Iterator[Record]:
    """The records of an array, or of the lines of a file."""
    sample = [_fields(value) for _, value in values[:_SAMPLE]]
    if any(
        fields.keys() >= {"operation", "data"} and fields.keys() & {"document_id", "document_name"} for fields in sample
    ):
        yield from _changelog(values, name)
    elif any(_typed_documents(fields) for fields in sample):
        yield from _rest(values, name)
    else:
        has_paths = any(fields.keys() & {"__path__", *SUBCOLLECTION_KEYS} for fields in sample)
        for place, value in values:
            record = Record("json_file", bytes(value), f"{name}, {place}", collection=collection)
            yield from _with_subcollections(record, _fields(value), name) if has_paths else (record,)


def _container(fields: Fields, name: str, collection: str) -> Iterator[Record]:
    """A map of ids to documents, or of names to collections, or a wrapper around either."""
    for key, value in fields.items():
        inner = _fields(value)
        if items := _items(value):
            if not _is_content(items):
                yield from records_in_sequence(_numbered(items, f"{key} "), name, key)
                continue
        elif inner and not _is_record(inner):
            yield from _container(inner, name, key)
            continue
        elif not (inner or _string(value).lstrip().startswith(("{", "["))):
            continue  # a wrapper's own count or date
        yield from _document(key, value, inner, name, collection)


def _document(key: str, value: Raw, fields: Fields, name: str, collection: str) -> Iterator[Record]:
    path, document_id = split_path(key) if key.count("/") % 2 and "://" not in key else (collection, key)
    place = f"{name}, {path}/{document_id}" if path else f"{name}, id {key}"
    return _with_subcollections(Record("json_file", bytes(value), place, document_id, collection=path), fields, name)


def _with_subcollections(record: Record, fields: Fields, name: str) -> Iterator[Record]:
    if path := _string(fields.get("__path__")):
        record.collection, record.id = split_path(path)
    yield record
    yield from _subcollections(fields, name, f"{record.collection or '*'}/{record.id or '*'}/")


def _subcollections(fields: Fields, name: str, parent: str) -> Iterator[Record]:
    for marker in SUBCOLLECTION_KEYS:
        for key, documents in _fields(fields.get(marker)).items():
            for document_id, value in _fields(documents).items():
                yield from _document(document_id, value, _fields(value), name, key if "/" in key else parent + key)


def _firefoo(fields: Fields, name: str) -> Iterator[Record]:
    path = "/".join(map(_string, _items(_fields(fields["meta"]).get("resourcePath"))))
    data = _fields(fields["data"])
    if data.keys() == {"__collections__"}:
        yield from _subcollections(data, name, "")
    elif path.count("/") % 2 and _is_record(data):
        yield from _document(path, fields["data"], data, name, "")
    else:
        for key, value in data.items():
            yield from _document(key, value, _fields(value), name, path)


def _rest(values: Sequence[Placed], name: str) -> Iterator[Record]:
    """Pages of `documents.list`, rows of `runQuery` or `batchGet`, or the documents themselves."""
    last_page: Fields = {}
    for place, value in values:
        last_page = fields = _fields(value)
        if not fields:
            yield Record("json_file", bytes(value), f"{name}, {place}")
        for document in _typed_documents(fields):
            collection, document_id = split_path(_string(document.get("name")))
            payload = bytes(document.get("fields", b"{}"))
            yield Record("rest", payload, f"{name}, {collection}/{document_id}", document_id, collection=collection)
    if _string(last_page.get("nextPageToken")):
        yield Record(
            "rest", b"", name, remark="one page of a longer listing; give the other pages too, if you have not"
        )


def _typed_documents(fields: Fields) -> list[Fields]:
    held = [_fields(one) for one in (*_items(fields.get("documents")), fields.get("document"), fields.get("found"))]
    return [document for document in (fields, *held) if _is_typed(document)]


def _is_typed(fields: Fields) -> bool:
    return _string(fields.get("name")).startswith("projects/") and bool(fields.keys() & {"fields", "createTime"})


def _changelog(values: Sequence[Placed], name: str) -> Iterator[Record]:
    """The BigQuery extension's rows: a document's last change counts, and DELETE removes it."""
    latest: dict[str, tuple[tuple[str, float, int], str, Fields]] = {}
    for place, value in values:
        row = _fields(value)
        path = _string(row.get("document_name")) or _string(row.get("document_id"))
        if not path:
            yield Record("json_file", bytes(value), f"{name}, {place}")
            continue
        stamp = lenient_json.decode(bytes(row.get("timestamp", b"0")))
        fraction = re.search(r":\d\d(\.\d+)", str(stamp))
        stage = {"IMPORT": 0, "CREATE": 1, "DELETE": 3}.get(_string(row.get("operation")), 2)
        order = utc_time(stamp), float(fraction[1]) if fraction else 0, stage
        if path not in latest or order >= latest[path][0]:
            latest[path] = order, place, row
    for path, (_, place, row) in latest.items():
        if _string(row.get("operation")) != "DELETE":
            collection, document_id = split_path(path)
            data = row.get("data", Raw(b"null"))
            payload = _string(data).encode() or bytes(data)
            yield Record("json_file", payload, f"{name}, {place}", document_id, collection=collection)


def _is_record(fields: Fields) -> bool:
    """Is this object one document, and not a map of them?"""
    if "blocks" in fields or fields.keys() & SUBCOLLECTION_KEYS or _is_named(fields):
        return True
    return any(key in CONTENT_FIELDS and _holds_content(value) for key, value in fields.items())


def _is_named(fields: Fields) -> bool:
    return any(
        comparable(key) in _NAMING and _opening(value) != b"[" and (_opening(value) != b"{" or len(value) < 150)
        for key, value in fields.items()
    )


def _wraps_records(fields: Fields) -> bool:
    """As `{title, createdAt, issues: [...]}` does: no content of its own, and a list or map of dated issues."""
    if "blocks" in fields or any(key in CONTENT_FIELDS and _holds_content(value) for key, value in fields.items()):
        return False
    members = (_fields(next(iter(_items(value) or _fields(value).values()), None)) for value in fields.values())
    return any(comparable(key) in ("subject", *DATES) for member in members for key in member)


def _holds_content(value: Raw) -> bool:
    return _opening(value) == b'"' or "blocks" in _fields(value) or _is_content(_items(value))


def _is_content(items: list[Raw]) -> bool:
    """Is this array one issue's content: its blocks, or its one document in a list?"""
    if len(items) == 1 and "blocks" in (only := _fields(items[0])):
        return only.keys() <= {"blocks", "time", "version"}
    sample = [item for item in items[:_SAMPLE] if _fields(item).keys() & {"type", "data"}]
    try:
        return any(is_block(lenient_json.decode(bytes(item))) for item in sample)
    except ValueError:
        return False


def _numbered(items: list[Raw], prefix: str = "") -> list[Placed]:
    return [(f"{prefix}record {number}", item) for number, item in enumerate(items, 1)]


def _opening(value: Raw) -> bytes:
    found = _OPENING.match(memoryview(value))
    return bytes(found[1]) if found else b""


def _fields(value: Raw | None) -> Fields:
    """An object's fields, still undecoded; none for anything else."""
    if value is None or _opening(value) != b"{":
        return {}
    try:
        return _object(value)
    except (ValueError, RecursionError):
        try:
            return _object(lenient_json.strict_values(bytes(value).decode())[0])
        except (ValueError, RecursionError):
            return {}  # whoever reads this record will name the damage


def _items(value: Raw | None) -> list[Raw]:
    return _array(value) if value is not None and _opening(value) == b"[" else []


def _string(value: Raw | None) -> str:
    return msgspec.json.decode(value, type=str) if value is not None and _opening(value) == b'"' else ""

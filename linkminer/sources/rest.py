"""Documents as Firestore's REST API gives them, with each value inside a note of its type."""

from typing import Any

from linkminer.errors import DamagedRecordError
from linkminer.records import Issue, Record
from linkminer.settings import Settings
from linkminer.sources.json_file import decoded
from linkminer.sources.stored import issue_of


def read(record: Record, settings: Settings) -> Issue | None:
    try:
        fields = untyped_fields(decoded(record))
    except (AttributeError, TypeError, ValueError):
        raise DamagedRecordError("its fields are not typed as Firestore's REST API types them") from None
    return issue_of(fields, record, settings)


def untyped_fields(fields: Any) -> dict[str, Any]:
    return {name: _untyped(value) for name, value in fields.items()}


def _untyped(typed: Any) -> Any:
    for kind, value in typed.items():
        match kind:
            case "mapValue":
                return untyped_fields(value.get("fields", {}))
            case "arrayValue":
                return [_untyped(item) for item in value.get("values", ())]
            case "integerValue":
                return int(value)
            case "nullValue":
                return None
        return value
    return None

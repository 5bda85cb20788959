"""A table as columns of plain values: what every output format takes."""

from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

if TYPE_CHECKING:
    import pandas as pd

TableName = Literal["links", "domains", "mentions", "skipped"]

DATE_COLUMNS = frozenset({"first_seen", "last_seen", "date", "checked_at"})
COUNT_COLUMNS = frozenset({"mentions", "issues", "links", "http_status"})
ADDRESS_COLUMNS = frozenset({"url", "top_url", "final_url", "wayback_url"})


class Table(Struct):
    name: TableName
    columns: dict[str, list[Any]]
    """Counts are integers or None. Dates are `YYYY-MM-DD`. Any other missing value is the empty string."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def frame(self) -> "pd.DataFrame":
        """With dates as datetime64, NaT where there is none."""
        import pandas as pd

        def typed(name: str, values: list[Any]) -> "pd.Series[Any]":
            if name in DATE_COLUMNS:
                return pd.Series(pd.to_datetime(values, format="%Y-%m-%d", errors="coerce"))
            if name in COUNT_COLUMNS:
                return pd.Series(values, dtype="Int64" if None in values else "int64")
            return pd.Series(values, dtype=str)

        return pd.DataFrame({name: typed(name, values) for name, values in self.columns.items()})

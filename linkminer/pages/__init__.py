"""What a fetched page says, and whether it is the real one. `check` and `copy` both ask."""

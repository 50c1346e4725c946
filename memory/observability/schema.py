"""Totals that every replica adds to, and the rows behind the outcome figures."""

from sqlalchemy import Column, Double, Integer, String, Table

from memory.stores.columns import Hex, Instant, Name
from memory.stores.schema import metadata

metric_values = Table(
    "metric_values",
    metadata,
    Column("series", String(255), primary_key=True),  # The metric's name and its labels' values, between spaces.
    Column("value", Double, nullable=False),
)

feedback = Table(
    "feedback",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("session", Hex, primary_key=True),
    Column("tenant", Name, nullable=False),
    Column("relevance", Integer, nullable=False),
    Column("at", Instant, nullable=False, index=True),
)

# A sample of the users who were active in the day before `at`.
return_cohort = Table(
    "return_cohort",
    metadata,
    Column("owner", Hex, primary_key=True),
    Column("at", Instant, nullable=False),
)

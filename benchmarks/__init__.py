"""The commands behind docs/benchmarks.md."""

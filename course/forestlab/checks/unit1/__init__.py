"""The suites of unit 1."""

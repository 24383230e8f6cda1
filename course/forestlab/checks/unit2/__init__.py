"""The suites of unit 2."""

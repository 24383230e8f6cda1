"""Read a learner's saved work. docs/developing.md describes the one reading."""

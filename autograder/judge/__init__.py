"""Runs one notebook's tests against the student's code, which is in the sandbox."""

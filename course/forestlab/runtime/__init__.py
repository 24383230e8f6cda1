"""Runs a learner's code within limits and looks into it. Also notices, paths and files."""

"""Inputs and ways of judging that several exercises' suites share."""

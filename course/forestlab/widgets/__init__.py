"""Sliders and pictures, each driven by the learner's own code."""

__all__: list[str] = []

"""Runs the learner's code for a picture, and keeps sliders and frames in step."""

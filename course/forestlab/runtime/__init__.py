"""Run a learner's code safely, and look into it."""

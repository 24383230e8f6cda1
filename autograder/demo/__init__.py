"""A small made-up class, for `autograder demo`."""

from autograder.config import configure

c = get_config()  # noqa: F821
configure(c)

# Your own settings go below: see docs/grading.md.

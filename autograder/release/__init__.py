"""Makes course folders, student notebooks and hand-outs."""

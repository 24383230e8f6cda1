"""The instructor's side of Forestlab: release, grade and report, through nbgrader."""

"""Grades a whole class, and stores what the judge found."""

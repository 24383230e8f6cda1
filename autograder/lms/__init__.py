"""Rosters, deadlines, downloads and grade files, as Canvas, Moodle and spreadsheets have them."""

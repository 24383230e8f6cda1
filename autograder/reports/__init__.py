"""The pages for students and for staff."""

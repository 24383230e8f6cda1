"""What a course folder holds: settings, masters and submitted files."""

"""What people do to marks: formgrader's page, and appeals."""

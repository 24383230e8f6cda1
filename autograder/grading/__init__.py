"""From submitted files to marks: find, rebuild, run, record."""

"""Run a student's code in a process that the operating system confines."""

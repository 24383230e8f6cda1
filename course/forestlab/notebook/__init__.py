"""One notebook: its cells and the one reading. Also the outline and the reference answers."""

"""Parse and run one saved notebook. Also holds the outline and the reference answers."""

"""jsonschema spends 1.5 s importing this optional library, for a format that we never use."""

raise ImportError

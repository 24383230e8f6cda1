"""A learner's folder: finding and packing their saved work, and how each answer stands."""

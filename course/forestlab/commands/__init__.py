"""What a learner calls. Each module is named for its call."""

"""Colours, diagrams and plots that several lessons share."""

"""The pictures and sliders of unit 1."""

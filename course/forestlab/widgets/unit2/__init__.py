"""The pictures and sliders of unit 2."""

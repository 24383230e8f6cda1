"""Turn a figure into frames quickly, by drawing its still parts only once."""

import io
from collections.abc import Callable
from typing import cast

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image


class Blitter:
    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self._canvas = cast(FigureCanvasAgg, figure.canvas)
        self._canvas.draw()
        for ax in figure.axes:
            ax.set_autoscale_on(False)
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        self._still = set(self._artists())

    def png(self, draw: Callable[[], None]) -> bytes:
        """Return a PNG of the still parts, with whatever `draw` adds on top of them."""
        self._canvas.restore_region(self._background)
        try:
            draw()
            for artist in sorted(self._added(), key=Artist.get_zorder):
                self._figure.draw_artist(artist)
        finally:
            for artist in self._added():
                artist.remove()
            for ax in self._figure.axes:
                ax.containers.clear()
        png = io.BytesIO()
        pixels = Image.frombuffer(
            "RGBA", self._canvas.get_width_height(), self._canvas.buffer_rgba()
        )
        # With 256 colours it looks the same, at a third of the size and in half the time.
        pixels.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(
            png, "png", compress_level=3
        )
        return png.getvalue()

    def _artists(self) -> list[Artist]:
        return [artist for ax in self._figure.axes for artist in ax.get_children()]

    def _added(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._still]

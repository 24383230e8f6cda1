"""No scene's short cuts change its picture, and none outlives the code it was drawn from."""

import inspect

import pytest

from forestlab.widgets.engine import frames as framing
from forestlab.widgets.engine.frames import Frames
from forestlab.widgets.engine.panel import Panel
from forestlab.widgets.engine.scene import Scene


def scenes(parent=Scene):
    for child in parent.__subclasses__():
        yield from scenes(child) if inspect.isabstract(child) else [child]


every_scene = pytest.mark.parametrize("scene", list(scenes()), ids=lambda scene: scene.__name__)


def frame(frames, setting):
    list(frames.make(setting, 60))
    return frames.ready[setting]


@every_scene
def test_a_frame_is_the_same_however_it_was_reached(notebook, monkeypatch, scene):
    start = tuple(control.start for control in scene.controls)
    used = Frames(scene)
    others = [setting for setting in used.around(start) if setting != start][:3]
    seen = [frame(used, setting) for setting in [*reversed(others), start]]
    assert len(set(seen)) == len(seen)

    monkeypatch.setattr(scene, "remember", ())
    monkeypatch.setattr(framing, "SPELL", 0)
    assert frame(Frames(scene), start) == seen[-1]


@every_scene
def test_it_follows_each_piece_that_it_needs(notebook, define, scene):
    panel = Panel(scene)
    for piece in scene.needs:
        panel.follow_code()
        assert panel.picture.value.startswith("<img")
        right = notebook[piece]
        define(f"def {piece}(*args, **kwargs):\n    raise ValueError('rewritten')")
        panel.follow_code()
        assert "ValueError: rewritten" in panel.picture.value
        notebook[piece] = right

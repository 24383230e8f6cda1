"""A scene on the screen: it keeps the picture in step with the controls and the learner's code.

JupyterLab may deliver a slider's move on another thread, even while a cell runs. So the learner's
code is only ever run on the kernel's own event loop, in short steps between cells.
"""

import asyncio
import functools
import sys
from collections.abc import Hashable, Iterator
from typing import ClassVar

import ipywidgets
from IPython import get_ipython
from IPython.display import display

from forestlab.runtime import learner
from forestlab.runtime.guard import TimeUp
from forestlab.runtime.notice import Notice
from forestlab.runtime.uses import uses
from forestlab.widgets.engine import running
from forestlab.widgets.engine.controls import control_for
from forestlab.widgets.engine.frames import Frames, Setting
from forestlab.widgets.engine.scene import Scene
from forestlab.widgets.engine.shelf import Shelf, send_script

# All in seconds.
BREATH = 0.001  # between steps, for the kernel to take its messages
AFTER_A_MOVE = 0.02  # looking ahead waits this long, for the picture to reach the screen
IN_A_DRAG = 0.2  # and this long before it turns to settings that are further off
AFTER_A_CELL = 0.1  # in case another cell follows
TURN = 0.0002  # the longest that our work keeps the thread that delivers a move waiting
LOOK_AHEAD_LIMIT = 1  # one step longer than this ends all looking ahead

NEAREST = 12  # the frames that a panel makes ahead, unless it is the one last used
NEXT_MOVES = 8  # the frames that it makes ahead during a drag

Work = Iterator[float]  # yields how long to pause before its next step


class Panel:
    _last_used: ClassVar["Panel | None"] = None

    def __init__(self, scene: type[Scene]) -> None:
        self.scene = scene
        self.controls = [
            control_for(control, functools.partial(self._moved, place))
            for place, control in enumerate(scene.controls)
        ]
        self.picture = ipywidgets.HTML()
        self.progress = ipywidgets.HTML(layout={"height": "24px", "margin": "0 2px"})
        row = ipywidgets.Box(self.controls, layout={"flex_flow": "row wrap"})
        self.shelf = Shelf()
        self.box = ipywidgets.VBox([row, self.progress, self.picture, self.shelf])
        self.box.add_class("forestlab-panel")
        self.picture.add_class("forestlab-picture")
        self._frames: Frames | None = None
        self._version: Hashable = None
        self._may_look_ahead = True
        self._seconds: float | None = None  # for a step, once the code has proved slow
        self._in_hand: int | None = None  # the control last moved
        self._failed: Setting | None = None
        self._timer: asyncio.Handle | None = None
        self._loop = running.kernel_loop()
        if shell := get_ipython():
            shell.events.register("post_run_cell", self.follow_code)

    @property
    def setting(self) -> Setting:
        return tuple(control.value for control in self.controls)

    def show(self) -> None:
        display(self.box)
        send_script()
        Panel._last_used = self
        self._version = None  # running its cell again starts it afresh
        self._forget_old_code()
        for _ in self._update():
            pass

    def follow_code(self, _: object = None) -> None:
        """Refresh the picture after every cell, since any cell may have redefined something."""
        self._forget_old_code()
        self._restart(AFTER_A_CELL)

    def _forget_old_code(self) -> None:
        needs = self.scene.needs
        used = uses(learner.namespace(), needs)
        version = running.missing(needs) or (used.digest, *used.code)
        if version != self._version:
            self._version, self._frames, self._failed = version, None, None
            self._may_look_ahead, self._seconds = True, None
            self.shelf.stock(None)

    def _moved(self, place: int) -> None:
        Panel._last_used, self._in_hand, self._failed = self, place, None
        if frame := self._frames and self._frames.ready.get(self.setting):
            self.picture.value = frame
        if self._loop:
            self._loop.call_soon_threadsafe(self._restart, 0)
        else:
            self._restart(0)

    def _restart(self, pause: float) -> None:
        """Drop the work in hand and start again after `pause`, so a fast drag leaves no backlog."""
        if not self._loop:
            for _ in self._update():
                pass
            return
        if self._timer:
            self._timer.cancel()
        self._timer = self._loop.call_later(pause, self._step, self._work())

    def _step(self, work: Work) -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(TURN)
        try:
            pause = next(work, None)
        finally:
            sys.setswitchinterval(usual)
        if self._loop and pause is not None:
            self._timer = self._loop.call_later(pause, self._step, work)

    def _work(self) -> Work:
        yield from self._update()
        yield from self._look_ahead()

    def _update(self) -> Work:
        """Show the frame for the present setting, or the reason why there is none."""
        setting = self.setting
        if setting == self._failed:
            return
        self._failed = None
        if waiting := running.missing(self.scene.needs):
            self._fail(setting, Notice("waiting", waiting))
            return
        progress = running.Progress(functools.partial(setattr, self.progress, "value"))
        try:
            frames = self._frames = self._frames or Frames(self.scene)
            try:
                yield from self._make(frames, setting, progress)
            except TimeUp:
                if self._seconds is not None:
                    raise
                *_, self._seconds = running.allowances(self.scene.needs)
                yield from self._make(frames, setting, progress)
            self.picture.value, self.progress.value = frames.ready[setting], ""
            self.shelf.stock(frames)
        except running.FAILURES as error:
            self._fail(setting, progress.explain(error))

    def _make(self, frames: Frames, setting: Setting, progress: running.Progress) -> Work:
        for share in frames.make(setting, self._seconds or running.SECONDS, progress):
            progress.share = share
            progress.tick()
            yield BREATH

    def _fail(self, setting: Setting, notice: Notice) -> None:
        # Remembered, or an endless loop would be run again after every cell.
        self._failed = setting
        self.picture.value, self.progress.value = notice.html(), ""

    def _look_ahead(self) -> Work:
        if not (frames := self._frames) or self._failed or not self._may_look_ahead:
            return
        here, around = self.setting, frames.around(self.setting)
        try:
            if (place := self._in_hand) is not None:
                yield AFTER_A_MOVE
                # Work slows a drag, so do only what its next moves need.
                along = [other for other in around if other[place] != here[place]]
                yield from self._prepare(frames, along[:NEXT_MOVES])
                yield IN_A_DRAG
                yield from self._prepare(frames, along)
            yield from self._prepare(frames, around)
        except running.FAILURES:
            # The learner will hear of it if they move there.
            self._may_look_ahead = False

    def _prepare(self, frames: Frames, settings: list[Setting]) -> Work:
        for done, setting in enumerate(settings):
            if done >= NEAREST and self is not Panel._last_used:
                return
            if setting not in frames.ready:
                for _ in frames.make(setting, LOOK_AHEAD_LIMIT):
                    yield BREATH
                self.shelf.stock(frames)
                yield BREATH


@functools.cache
def panel_for(scene: type[Scene]) -> Panel:
    """Return the scene's panel, which is the same one however often its cell is run."""
    return Panel(scene)

"""A Jupyter server extension that hands out the learner's work as it is saved at that moment.

The server does the packing, so the link still works when a kernel is busy or has been shut down.
"""

import os
from pathlib import Path

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from forestlab.keeping import ADDRESS, FILE
from forestlab.outline import UNITS
from forestlab.packing import pack
from forestlab.work import STAND_INS


class Download(JupyterHandler):
    @authenticated
    def get(self) -> None:
        top = Path(self.contents_manager.root_dir)
        self.set_attachment_header(FILE)
        self.set_header("Content-Type", "application/zip")
        self.set_header("Cache-Control", "no-store")
        self.finish(pack([(name, top / name) for name in (".", *UNITS)], also=[STAND_INS]))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    address = url_path_join(server.base_url, "forestlab", "work")
    server.web_app.add_handlers(".*$", [(address, Download)])
    os.environ[ADDRESS] = address  # for the kernels, which show the link

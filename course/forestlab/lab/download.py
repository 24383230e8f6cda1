"""A Jupyter server extension that hands out the learner's work as it is saved at that moment.

The server does the packing, so the link still works when a kernel is busy or has been shut down.
"""

import json
import os
from pathlib import Path

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from forestlab.lab.page import ADDRESS, FILE
from forestlab.runtime import libraries_first
from forestlab.work.archive import pack
from forestlab.work.own_files import own_files

NAMED = 10  # of the files left out, in the page; the zip names them all


class Download(JupyterHandler):
    @authenticated
    def get(self) -> None:
        listing = own_files(Path(self.contents_manager.root_dir))
        left_out = [f"{name[-80:]} ({why})" for name, why in listing.left_out.items()]
        more = [f"{len(left_out) - NAMED} more"] if len(left_out) > NAMED else []
        self.set_attachment_header(FILE)
        self.set_header("Content-Type", "application/zip")
        self.set_header("Cache-Control", "no-store")
        self.set_header("Forestlab-Left-Out", json.dumps(left_out[:NAMED] + more))
        self.finish(pack(listing))


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    address = url_path_join(server.base_url, "forestlab", "work")
    server.web_app.add_handlers(".*$", [(address, Download)])
    os.environ[ADDRESS] = address  # for the kernels, which show the link
    os.environ.setdefault("PYTHONSTARTUP", libraries_first.__file__)  # which IPython runs first

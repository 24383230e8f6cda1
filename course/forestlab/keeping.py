"""Tell a learner what Binder forgets and what it has room for, and offer their work to keep."""

import html
import os
from contextlib import suppress

from IPython.display import display

from forestlab import learner
from forestlab.notice import Notice
from forestlab.places import START_PAGE

ADDRESS = "FORESTLAB_DOWNLOAD"  # set by the server extension in downloading.py
FILE = "forestlab-work.zip"
BINDER_MB = 450  # what Binder guarantees

FORGETS = (
    "Binder forgets everything when you leave, or after about ten idle minutes. Save and "
    f"download your work before any break. Next time, drop `{FILE}` into the file browser."
)
# Only the browser knows of unsaved changes: JupyterLab marks their tabs.
ON_CLICK = f"""
const tabs = document.querySelectorAll('.lm-TabBar-tab.jp-mod-dirty .lm-TabBar-tabLabel');
const unsaved = [...tabs].map(tab => tab.textContent).filter(name => name != '{START_PAGE}');
this.nextElementSibling.textContent = unsaved.length
    ? `○ The download lacks unsaved changes in ${{unsaved.join(', ')}}. `
        + 'Choose File > Save All, and click again.'
    : 'Everything open was saved. Look for {FILE} in your downloads.';
"""


def on_binder() -> bool:
    return "BINDER_REPO_URL" in os.environ or "BINDER_LAUNCH_HOST" in os.environ


def offer_download() -> None:
    if not (address := os.environ.get(ADDRESS)):
        return
    style = "border:1px solid;border-radius:4px;padding:4px 12px;margin-right:1em;font-weight:bold"
    link = (
        f'<p style="line-height:2.4"><a href="{html.escape(address)}" download="{FILE}" '
        f'style="{style}" onclick="{html.escape(ON_CLICK)}">Download all my work</a>'
        '<span role="status"></span></p>'
    )
    display({"text/html": link, "text/plain": "Download all my work"}, raw=True)


def remind() -> None:
    """On Binder, say that nothing is kept, and whether memory is running short."""
    if not on_binder() or learner.under_nbgrader():
        return
    Notice("info", FORGETS).show()
    offer_download()
    kernels, megabytes = memory_in_use()
    if kernels > 1 and megabytes > BINDER_MB:
        Notice(
            "info",
            f"{kernels} notebooks are running, in {megabytes:.0f} MB, and Binder promises only "
            f"{BINDER_MB}. Closing a tab does not stop one. Save, choose Kernel > Shut Down All "
            "Kernels, then Kernel > Restart Kernel here. Your answers stay.",
        ).show()


def memory_in_use() -> tuple[int, float]:
    """How many kernels this server runs, and the megabytes that they and it take."""
    import psutil

    with suppress(psutil.Error, AttributeError):  # a kernel just ended, or this is not Linux
        server = psutil.Process(os.getppid())
        kernels = [child for child in server.children() if "ipykernel_launcher" in child.cmdline()]
        # PSS counts a library that they share only once.
        return len(kernels), sum(one.memory_full_info().pss for one in [server, *kernels]) / 2**20
    return 0, 0

"""Tell a learner what Binder forgets and what it has room for."""

import os
from contextlib import suppress

from forestlab.lab.page import FILE, offer_download
from forestlab.runtime import learner
from forestlab.runtime.notice import Notice

BINDER_MB = 450  # what Binder guarantees

FORGETS = (
    "Binder forgets everything when you leave, or after about ten idle minutes. Save and "
    f"download your work before any break. Next time, drop `{FILE}` into the file browser."
)


def on_binder() -> bool:
    return "BINDER_REPO_URL" in os.environ or "BINDER_LAUNCH_HOST" in os.environ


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

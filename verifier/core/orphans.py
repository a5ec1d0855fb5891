"""Keeps a process from outliving the one that started it."""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1


def die_with(parent: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        import threading
        import time

        def watch() -> None:
            while os.getppid() == parent:
                time.sleep(0.2)
            os._exit(0)

        os.setpgid(0, 0)  # a paused process is resumed when its group is orphaned
        threading.Thread(target=watch, daemon=True).start()
    if os.getppid() != parent:
        os._exit(0)

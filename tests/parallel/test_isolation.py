import os
import signal
import time
from contextlib import closing

import pytest

from exactbandits.parallel.isolation import Crashed, Isolated, TimedOut

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="isolation needs fork")

ACTIONS = {
    "pid": os.getpid,
    "raise": lambda: 1 / 0,
    "exit": lambda: os._exit(3),
    "sleep": lambda: time.sleep(60),
    "sleep without an alarm": lambda: (signal.alarm(0), time.sleep(60)),
}


def test_one_process_serves_until_it_dies():
    with closing(Isolated(lambda action: ACTIONS[action]())) as isolated:
        first = isolated.call("pid", 60)
        with pytest.raises(Crashed, match="ZeroDivisionError"):
            isolated.call("raise", 60)
        assert first == isolated.call("pid", 60) != os.getpid() == isolated.call("pid", None)
        with pytest.raises(Crashed, match="exit status 3"):
            isolated.call("exit", 60)
        for action in "sleep", "sleep without an alarm":
            with pytest.raises(TimedOut):
                isolated.call(action, 0.05)
        last = isolated.call("pid", 60)
    assert last != first
    with pytest.raises(ChildProcessError):
        os.waitpid(last, os.WNOHANG)

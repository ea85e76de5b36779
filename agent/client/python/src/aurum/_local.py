"""An aurumd that lives no longer than this process."""

import json
import os
import shutil
import subprocess
import sys
import threading
import weakref
from collections import deque
from collections.abc import Iterable, Sequence

from ._errors import AurumError
from ._transport import StrPath

STOP_SECONDS = 30  # how long an agent may take to clean up before it is killed
LAST_WORDS = 5  # how many lines of its log explain an agent that did not start


class LocalAgent:
    def __init__(self, paths: Sequence[StrPath], data_dir: StrPath | None) -> None:
        program = shutil.which("aurumd")
        if not program:
            raise AurumError("aurumd is not on the PATH: build it with `make build` in a checkout, and add its bin folder")
        command = [program, "--attached", "--sql", "--listen=127.0.0.1:0", "--log-format=json"]
        if data_dir is not None:
            command.append(f"--data-dir={os.path.expanduser(data_dir)}")
        process = subprocess.Popen(
            [*command, "--", *map(os.path.expanduser, paths)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,  # interrupting a cell must not stop the agent
        )
        self.stop = weakref.finalize(self, _stop, process, os.getpid())
        assert process.stderr
        log = process.stderr
        try:
            self.address = _served_address(log)
        except BaseException:
            self.stop()
            log.close()
            raise

        def drain() -> None:  # a full pipe would block the agent
            with log:
                deque(log, maxlen=0)

        threading.Thread(target=drain, daemon=True).start()


def _served_address(log: Iterable[bytes]) -> str:
    causes: deque[str] = deque(maxlen=LAST_WORDS)
    for line in log:
        try:
            record = json.loads(line)
        except ValueError:
            causes.append(line.decode(errors="replace").strip())
            continue
        if record["msg"] == "serving":
            return str(record["api"])
        if "error" in record:
            causes.append(record["error"])
    raise AurumError("aurumd did not start: " + ("; ".join(causes) or "it gave no reason"))


def _stop(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:  # a forked child is ending
        return
    assert process.stdin
    process.stdin.close()
    if sys.platform != "win32":
        process.terminate()  # a forked child may hold the pipe open
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()

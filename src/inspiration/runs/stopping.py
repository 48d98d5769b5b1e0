"""Stopping a run between two updates, where a checkpoint loses nothing."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Ctrl-C; `kill`, `scancel` and preemption; and the warning before a job's time limit.
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR2)


class Stopped(KeyboardInterrupt):
    """Raised by a run's watcher. The run then writes a checkpoint, and passes it on."""


class StopRequest:
    def __init__(self) -> None:
        self.signals: list[int] = []

    @property
    def asked(self) -> bool:
        return bool(self.signals)

    def check(self) -> None:
        if self.asked:
            raise Stopped


@contextmanager
def stop_requests() -> Iterator[StopRequest]:
    """Note the signals in place of dying from them. A second Ctrl-C interrupts at once."""
    request = StopRequest()

    def note(number: int, _: object) -> None:
        request.signals.append(number)
        if request.signals.count(signal.SIGINT) > 1:
            raise KeyboardInterrupt

    heard = SIGNALS if threading.current_thread() is threading.main_thread() else ()
    earlier = {number: signal.signal(number, note) for number in heard}
    try:
        yield request
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

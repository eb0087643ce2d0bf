"""The process: it stops when told to, from its first moment. So nothing heavy is imported above `main`."""

import _thread
import contextlib
import gc
import os
import signal
import sys
import time

_SECONDS_TO_TIDY_UP = 0.5
_received: list[int] = []


class _Stop(BaseException):
    """Nothing catches this."""


def main() -> None:
    try:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            number = getattr(signal, name, None)
            if number and signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, _unwind)
        # Nearly everything that a run allocates lives until its end, so frequent collection only costs time.
        gc.set_threshold(500_000, 20, 20)
        _import_click()
        from deflint import cli

        cli.main()
    finally:
        if _received:
            _stop()


def _import_click() -> None:
    """Import click without what it would not use: no option takes a UUID, and no message is translated."""
    from importlib import import_module

    from deflint.base.postponing import postponed

    def cleandoc(text: str) -> object:
        return import_module("inspect").cleandoc(text) if "\n" in text else text

    def ngettext(one: str, many: str, count: int) -> str:
        return one if count == 1 else many

    with (
        postponed("uuid", UUID=object),
        postponed("gettext", gettext=str, ngettext=ngettext),
        postponed("inspect", cleandoc=cleandoc),
    ):
        import_module("click")
        import_module("dataclasses")


def _unwind(number: int, frame: object) -> None:
    """Let `finally` blocks tidy up, undisturbed by a second signal. One that hangs or goes on is cut short."""
    if not _received:
        _received.append(number)
        with contextlib.suppress(RuntimeError):  # Python starts no thread once it is shutting down.
            _thread.start_new_thread(_stop, (_SECONDS_TO_TIDY_UP,))
        sys.unraisablehook = lambda _: None  # In a finaliser, the exception would be printed and dropped.
        raise _Stop


def _stop(delay: float = 0) -> None:
    time.sleep(delay)
    number = _received[0]
    with contextlib.suppress(OSError, ValueError):
        if number == signal.SIGINT:
            os.write(2, b"\ndeflint: interrupted\n")
        else:  # Whoever sent it expects to see that it was the cause. Only the main thread can arrange that.
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
    os._exit(128 + number)


if __name__ == "__main__":
    main()

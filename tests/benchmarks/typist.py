"""Types into a shader that is open in a real server, and times the answers as a client sees them."""

import subprocess
import time
from pathlib import Path

from tests.e2e.wire import Wire, at, insertion

STATEMENT = "base = clamp(base * scene.lights[0].color, 0.0, 1.0);"


class Typist:
    """Types a statement key by key on a new line, deletes it, and moves on to another line that starts alike."""

    def __init__(self, file: Path, before: str = "return ", keys: str = STATEMENT, by_cpu: bool = False) -> None:
        text = file.read_text()
        self._uri = file.as_uri()
        self._keys = keys
        self._by_cpu = by_cpu
        self._version = 1
        self.answered = 0
        self._places = [number for number, line in enumerate(text.split("\n")) if line.startswith(f"    {before}")]
        self._statements = self._typed = self._line = 0
        self._wire = Wire().start(file.parent)
        self._wire.open(self._uri, text)
        self._await_diagnostics()

    def __enter__(self) -> "Typist":
        return self

    def __exit__(self, *_: object) -> None:
        self._wire.close()

    def keystroke(self) -> float:
        """Seconds from a key to the diagnostics of its version."""
        started = self._now()
        self._press()
        self._await_diagnostics()
        return self._now() - started

    def keystroke_then(self, method: str) -> float:
        """Seconds from a key to the answer to a request that is sent right behind it."""
        started = self._now()
        self._press()
        # Hover asks about `return`'s value on a line that is whole; completion asks at the cursor.
        place = (self._line + bool(self._typed), 12) if method == "hover" else (self._line, 4 + self._typed)
        answer = self._wire.ask(f"textDocument/{method}", at(self._uri, *place))
        seconds = self._now() - started
        assert "error" not in answer, answer
        self.answered += bool(answer["result"])
        self._await_diagnostics()
        return seconds

    def _now(self) -> float:
        # On Linux this number names the clock of another process's processor time.
        return time.clock_gettime(~self._wire.process.pid << 3 | 2) if self._by_cpu else time.perf_counter()

    def megabytes(self) -> float:
        """The resident size of the server and of its isl worker, if it has one."""
        table = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,rss="], capture_output=True, text=True, check=True).stdout
        rows = [[int(word) for word in line.split()] for line in table.splitlines()]
        return sum(size for *family, size in rows if self._wire.process.pid in family) * 1024 / 1e6

    def _press(self) -> None:
        self._version += 1
        if self._typed == len(self._keys):
            change = insertion(self._uri, self._version, self._line, 0, "")
            change["params"]["contentChanges"][0]["range"]["end"] = {"line": self._line + 1, "character": 0}
            self._typed = 0
        elif self._typed:
            change = insertion(self._uri, self._version, self._line, 4 + self._typed, self._keys[self._typed])
            self._typed += 1
        else:
            self._statements += 1
            # Steps of the golden ratio spread over the whole text.
            self._line = self._places[int((0.5 + 0.618 * self._statements) % 1 * len(self._places))]
            change = insertion(self._uri, self._version, self._line, 0, f"    {self._keys[0]}\n")
            self._typed = 1
        self._wire.send(change)

    def _await_diagnostics(self) -> None:
        def is_current(params: dict) -> bool:
            return params.get("uri") == self._uri and params.get("version") == self._version

        if not any(is_current(one.get("params") or {}) for one in self._wire.heard):
            self._wire.published(is_current)
        self._wire.heard.clear()

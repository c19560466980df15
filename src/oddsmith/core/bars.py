"""Progress bars and notes on stderr."""

import threading
from collections import defaultdict

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TaskProgressColumn, TextColumn, TimeElapsedColumn

from oddsmith.core import progress
from oddsmith.core.errors import printable

errors = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Bars(progress.Watcher):
    def __init__(self) -> None:
        super().__init__()
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
        )
        self.bars = Progress(*columns, console=errors, transient=True, redirect_stdout=False, refresh_per_second=5)
        self.open: dict[int, list[TaskID]] = defaultdict(list)  # by thread
        self.said: set[str] = set()
        self.lock = threading.RLock()

    def begin(self, label: str, total: float | None) -> None:
        with self.lock:
            if not errors.is_terminal:
                self.note(f"{label}…")
            elif not self.bars.task_ids:
                self.bars.start()
            self.open[threading.get_ident()].append(self.bars.add_task(label, total=total))

    def update(self, done: float) -> None:
        self.bars.update(self.open[threading.get_ident()][-1], completed=done)

    def end(self) -> None:
        with self.lock:
            self.bars.remove_task(self.open[threading.get_ident()].pop())
            if not self.bars.task_ids:
                self.close()

    def close(self) -> None:
        if errors.is_terminal:
            self.bars.stop()

    def note(self, text: str) -> None:
        with self.lock:
            if text not in self.said:
                self.said.add(text)
                errors.print(printable(text), style="dim")

"""Writing a report. The name's ending picks the form."""

import tempfile
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.extras import require_extra
from oddsmith.core.storage.files import PathLike, naming_failure, write_atomically, write_to_new_file
from oddsmith.workbench.document import Document
from oddsmith.workbench.reports.html import to_html
from oddsmith.workbench.reports.pdf import to_pdf
from oddsmith.workbench.specs import Output

DEFAULT_NAME = "oddsmith-report.html"


def check_report(out: Output) -> None:
    if out.path is not None and _is_pdf(out.path):
        require_extra("A PDF report", "pdf", "typst")
    out.check()


def save_report(document: Document, path: PathLike) -> None:
    with naming_failure(path):
        write_atomically(path, to_pdf(document) if _is_pdf(path) else to_html(document))


def save_new_report(document: Document) -> Path:
    """In the current folder, under a name that no other run has."""
    try:
        return write_to_new_file(Path(DEFAULT_NAME), to_html(document))
    except InputError:
        progress.note("This folder cannot be written, so the report goes to a temporary one. --out chooses another.")
        with naming_failure(DEFAULT_NAME):
            return write_to_new_file(Path(tempfile.mkdtemp(prefix="oddsmith-"), DEFAULT_NAME), to_html(document))


def _is_pdf(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".pdf"

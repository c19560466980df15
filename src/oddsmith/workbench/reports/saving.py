"""Writing a report. The name's ending picks the form."""

from pathlib import Path

from oddsmith.core.extras import require_extra
from oddsmith.core.storage.files import PathLike, check_writable, write_atomically
from oddsmith.workbench.reports.document import Document
from oddsmith.workbench.reports.html import to_html
from oddsmith.workbench.reports.pdf import to_pdf


def check_report(path: PathLike, force: bool) -> Path:
    if _is_pdf(path):
        require_extra("A PDF report", "pdf", "typst")
    return check_writable(path, force)


def save_report(document: Document, path: PathLike) -> None:
    write_atomically(path, to_pdf(document) if _is_pdf(path) else to_html(document))


def _is_pdf(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".pdf"

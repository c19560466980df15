"""The long jobs that the web app runs: training, and those that games add."""

from oddsmith.web.training import TRAINING
from oddsmith.web.view import JobKind, views

JOB_KINDS: dict[str, JobKind] = {TRAINING.name: TRAINING}
for _view in views().values():
    JOB_KINDS.update({kind.name: kind for kind in _view.job_kinds})

"""The web app's description of its API. `make check` turns it into the types that the page is checked against."""

import json
import tempfile
from pathlib import Path

from oddsmith.web.server import create_app


def description():
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(data=Path(folder))
        app.state.store.close()
        return app.openapi()


if __name__ == "__main__":
    print(json.dumps(description()))

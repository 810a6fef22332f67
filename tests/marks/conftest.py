import io
import json
import zipfile

import pytest


def content_of(thing):
    """A list is a notebook's cells, where a pair is a type and a source. A dict is a zip file."""
    if isinstance(thing, list):
        pairs = [("code", cell) if isinstance(cell, str) else cell for cell in thing]
        thing = json.dumps({"cells": [{"cell_type": k, "source": s} for k, s in pairs]}, indent=1)
    if isinstance(thing, dict):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, inner in thing.items():
                archive.writestr(name, content_of(inner))
        thing = file.getvalue()
    return thing.encode() if isinstance(thing, str) else thing


@pytest.fixture(scope="session")
def fill():
    def fill(folder, files):
        for name, thing in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content_of(thing))

    return fill

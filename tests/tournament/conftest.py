"""Zips to hand in, and what a page holds once its data is unpacked."""

import gzip
import io
import json
import re
from base64 import b64decode
from zipfile import ZipFile

import pytest

from course_tools.commands import main


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def zipped():
    def zipped(files):
        with ZipFile(content := io.BytesIO(), "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return content.getvalue()

    return zipped


@pytest.fixture
def shown(capsys):
    """Run `yourmove match`, and return all that reaches the screen."""

    def shown(words):
        assert main(["match", *words.split()]) == 0, capsys.readouterr().err
        return "".join(capsys.readouterr())

    return shown


@pytest.fixture
def read_page(tmp_path):
    def unpacked(text):
        return json.loads(gzip.decompress(b64decode(text)))

    def read_page(name="class.html"):
        before, packed, after = re.split(
            r'(?<=octet-stream">)([^<]*)', (tmp_path / name).read_text("utf-8")
        )
        data = unpacked(packed)
        return before + after, data | {"reels": [*map(unpacked, data["reels"])]}

    return read_page

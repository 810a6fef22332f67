"""Unpacking a zip file that somebody else made."""

import stat
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from course_lib._files import printable

_ENCRYPTED, _UTF8 = 0x1, 0x800  # bits of a member's flags
_DEEPEST = 50  # folders


def unpack(
    archive: Path,
    folder: Path,
    megabytes: int,
    most_files: int,
    keep: Callable[[PurePosixPath], bool] = lambda name: True,
) -> None:
    """Unpack the members that `keep` picks into a new `folder`. Links are left out.

    The message of a ValueError begins with "It". Only damage is found after writing has begun.
    """
    try:
        with ZipFile(archive) as opened:
            for member in opened.infolist():
                member.filename = _name_of(member)
            members = [
                member
                for member in opened.infolist()
                if member.filename and keep(PurePosixPath(member.filename))
                if not stat.S_ISLNK(member.external_attr >> 16)
            ]
            _refuse_past_limits(members, megabytes, most_files)
            folder.mkdir(parents=True)
            for member in members:
                _extract(opened, member, folder)
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError):
        raise ValueError("It is not a zip file, or it is damaged or cut short.") from None


def _name_of(member: ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8:
        with suppress(UnicodeError):  # a Mac writes UTF-8, and does not say so
            name = name.encode("cp437").decode()
    parts = name.split("/")
    if ".." in parts or PureWindowsPath(name).anchor:
        raise ValueError(f"It has a path that leaves its folder: {printable(name[:200])}")
    if len(parts) > _DEEPEST:
        raise ValueError(f"Its folders are nested more than {_DEEPEST} deep.")
    return "/".join(_shortened(part) for part in parts if part != ".")


def _shortened(name: str) -> str:
    """An LMS lengthens names, and a disk takes only 255 bytes."""
    data = name.encode()
    return (data[:220] + data[-30:]).decode(errors="ignore") if len(data) > 250 else name


def _refuse_past_limits(members: list[ZipInfo], megabytes: int, most_files: int) -> None:
    if len(members) > most_files:
        raise ValueError(f"It holds more than {most_files:,} files.")
    # zipfile reads no more than a member says it holds, except from bzip2 and LZMA.
    if sum(member.file_size for member in members) > megabytes * 10**6:
        raise ValueError(f"It unpacks to more than {megabytes:,} MB.")
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise ValueError("It uses an unusual compression. Zip it again with the usual settings.")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise ValueError("It is locked with a password.")


def _extract(opened: ZipFile, member: ZipInfo, folder: Path) -> None:
    twice = ValueError(f"It has two files by one name: {printable(member.filename[:200])}")
    if (folder / member.filename).is_file():
        raise twice
    try:
        opened.extract(member, folder)
    except (FileExistsError, IsADirectoryError, NotADirectoryError):
        raise twice from None

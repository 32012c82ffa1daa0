import gzip
import os

import pytest

from boardyard.errors import InputError
from boardyard.readers.formats import read
from boardyard.readers.lines import read_lines
from boardyard.readers.options import Options, parse_options
from boardyard.readers.source import SourceFile
from tests.ppk2_files import write_ppk2


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_lose_their_endings_and_progress_reaches_the_size(tmp_path, pack):
    (path := tmp_path / "a").write_bytes(pack(b"\xef\xbb\xbfone\r\n\r\x1b[1mthree\x1b[0m\0\xc2\xa0!\nfou"))
    seen = []
    lines = list(read_lines(SourceFile(path, progress=seen.append)))
    assert lines == [(1, "one", True), (2, "", True), (3, "three  !", True), (4, "fou", False)]
    assert seen[-1] == path.stat().st_size


def test_a_gzipped_archive_is_read(tmp_path):
    path = write_ppk2(tmp_path / "a.ppk2", [1, 2])
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert dict(read(path).chunks)["current"].codes.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"line\n" * 1000)[:-9], "a: the gzip file is damaged or cut off"),
        (gzip.compress(b"line\n" * 100_000), "larger than the limit of 300,000 bytes"),
        ("é\n".encode("latin-1"), "not UTF-8"),
    ],
    ids=["cut", "large", "latin"],
)
def test_what_cannot_be_read_is_refused(tmp_path, content, message):
    (path := tmp_path / "a").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_lines(SourceFile(path, most_bytes=300_000)))


def test_folders_pipes_and_missing_files_are_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, message in ((".", "a folder"), ("pipe", "a pipe"), ("none", "No such file")):
        with pytest.raises(InputError, match=message):
            read(tmp_path / name)


def test_options_that_are_wrong_or_mean_nothing_are_refused(tmp_path):
    path = write_ppk2(tmp_path / "a.ppk2", [1])
    with pytest.raises(InputError, match="--rate means nothing for a ppk2 file, which takes --voltage"):
        read(path, Options(rate=5))
    with pytest.raises(InputError, match='no format "xls"'):
        read(path, Options(format="xls"))
    for wrong in ("3 mA", "nan", "-1"):
        with pytest.raises(InputError, match="--voltage: "):
            parse_options({"voltage": wrong})

from datetime import date

import pytest

from pagetrail import UsageError
from streams.catalog.details import Details
from streams.documents.manifests import read_manifest

ROWS = """file,region,year,Title,alias,effective
laws/a.txt,中国,2021,个人信息保护法,个保法;PIPL,2021-11-01
b 1.txt,EU,,,,
"""


@pytest.fixture
def read(tmp_path):
    def read(content, files=("laws/a.txt", "laws/b 1.txt", "old/a.txt")):
        (tmp_path / "manifest.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        origins = {(tmp_path.resolve() / name).as_uri(): name for name in files}
        changes = read_manifest(tmp_path / "manifest.csv", origins)
        details = {origins[origin]: change.applied(Details()) for origin, change in changes.items()}
        return {name: (d.attributes, d.title, d.aliases, d.effective) for name, d in details.items()}

    return read


@pytest.mark.parametrize(
    "saved",
    [
        ROWS,
        ROWS.replace("\n", "\r\n").encode("utf-8-sig"),
        ROWS.replace(",", "\t").encode("utf-16"),
        "Our laws\n\n" + ROWS.replace("个保法;PIPL", '"个保法;PIPL"').replace(",", "; ") + ";;;\n",
        ROWS.replace("laws/", "laws\\"),
    ],
)
def test_a_manifest_gives_the_same_however_it_was_saved(read, saved):
    assert read(saved) == {
        "laws/a.txt": ({"region": "中国", "year": 2021}, "个人信息保护法", ("个保法", "PIPL"), date(2021, 11, 1)),
        "laws/b 1.txt": ({"region": "EU"}, None, (), None),
    }


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("name,region\na.txt,CN\n", "column `file`"),
        ("file,region\na.txt,CN\n", "line 2: a.txt fits 2 files"),
        ("file,effective\nold/a.txt,01/02/2024\n", "line 2: effective takes a date as YYYY-MM-DD"),
        ("file,region\nold/a.txt,CN,2021\n", "line 2: a value stands in a column without a name"),
        ("file,region\nold/a.txt,CN\nold/a.txt,EU\n", "line 3: old/a.txt has another row"),
    ],
)
def test_a_doubtful_manifest_is_refused_with_its_line(read, content, complaint):
    with pytest.raises(UsageError, match=complaint):
        read(content)


def test_a_row_for_no_file_gets_a_warning(read, caplog):
    assert read("file,region\nc.txt,CN\n") == {} and "c.txt is not among the files" in caplog.text

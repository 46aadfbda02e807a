import gzip
import json
from pathlib import Path

import jsonschema
import pytest
import xmlschema

from tests.report.scans import HOSTILE, full_scan

SCHEMAS = Path(__file__).with_name("schemas")


@pytest.fixture(params=["", HOSTILE], ids=["plain", "hostile"])
def folder(request, tmp_path):
    return full_scan(tmp_path, agent=request.param or "clerk", text=request.param).save()


def test_sarif_validates(folder):
    log = json.loads((folder / "report.sarif").read_text("utf-8"))
    jsonschema.Draft4Validator(json.loads(gzip.decompress((SCHEMAS / "sarif-2.1.0.json.gz").read_bytes()))).validate(
        log
    )
    assert log["runs"][0]["results"]


def test_junit_validates(folder):
    assert list(xmlschema.XMLSchema(SCHEMAS / "junit-10.xsd").iter_errors(folder / "junit.xml")) == []

"""The survey of speed keeps up with the library."""

import re

import crosstile as ct
from benchmarks.survey_cases import CASES

SOURCES = "\n".join(source for sources in CASES.values() for source in sources)


def test_every_public_name_has_a_case():
    assert set(re.findall(r"\bct\.(\w+)", SOURCES)) == set(ct.__all__)

from datetime import UTC

import pytest

from connectors.reports.layouts import read_report


@pytest.fixture
def read(tmp_path):
    """Reads text, or a file, to its end. The report's `rows` become a list."""

    def read(source, **options):
        if isinstance(source, str):
            (tmp_path / "report").write_text(source, encoding="utf-8")
            source = tmp_path / "report"
        with read_report(source, **{"zone": UTC, "currency": "USD", **options}) as report:
            report.rows = list(report.rows)
        return report

    return read

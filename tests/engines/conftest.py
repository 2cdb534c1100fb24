import pytest

import warehouse_fs as wfs


@pytest.fixture
def rendered(warehouse, tmp_path):
    """Loads a table, renders SQL from the engine's own CREATE TABLE statement, and runs it."""

    def run(data, **options):
        (tmp_path / "table.ddl").write_text(warehouse.schema(warehouse.load(data)), encoding="utf-8")
        return warehouse.run(wfs.sql(schema=tmp_path / "table.ddl", dialect=warehouse.dialect, **options))

    return run

"""Each server's own types, live, from its own DDL, and passing through `apply`."""

import pandas as pd
import pytest

import warehouse_fs as wfs
from tests.support import oracle

# Each has 60 rows, numbered by n. A column's name starts with the kind that it should be given.
TABLES = {
    "postgres": """
        CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN age AS int;
        CREATE TABLE own_types AS SELECT n % 2 AS y, 9007199254740993::numeric + n AS kept,
            (n % 7)::age AS numeric_domain, (n % 7 / 3.0)::numeric AS numeric_free,
            (n % 5 * 0.1)::real AS numeric_real, (ARRAY['sad', 'glad'])[n % 2 + 1]::mood AS categorical_enum,
            ('a' || n % 3)::char(5) AS categorical_padded, md5((n % 3)::text)::uuid AS categorical_uuid,
            ('10.0.0.' || n % 3)::inet AS categorical_address, n % 3 = 0 AS "categorical_Flag",
            timestamptz '2024-01-01 00:00+02' + n * interval '1 day' AS temporal_zoned,
            n % 4 * interval '1 hour' AS numeric_interval, (n % 4)::money AS numeric_money,
            ARRAY[n] AS other_array, '{"a": 1}'::jsonb AS other_json, 'x'::bytea AS other_bytes
        FROM generate_series(1, 60) AS n""",
    "trino": """
        CREATE TABLE own_types AS SELECT n % 2 AS y, CAST(9007199254740993 + n AS decimal(20, 0)) AS kept,
            CAST(n % 5 AS tinyint) AS numeric_tiny, CAST(n % 5 * 0.1 AS real) AS numeric_real,
            CAST('a' || CAST(n % 3 AS varchar) AS char(5)) AS categorical_padded,
            CAST('00000000-0000-0000-0000-00000000000' || CAST(n % 3 AS varchar) AS uuid) AS categorical_uuid,
            CAST('10.0.0.' || CAST(n % 3 AS varchar) AS ipaddress) AS categorical_address,
            TIMESTAMP '2024-01-01 00:00 Europe/Paris' + n * INTERVAL '1' DAY AS temporal_zoned,
            TIMESTAMP '2024-01-01 00:00' + n * INTERVAL '1' DAY AS temporal_plain,
            ARRAY[n] AS other_array, MAP(ARRAY['a'], ARRAY[n]) AS other_map, X'00' AS other_bytes
        FROM UNNEST(sequence(1, 60)) AS listed (n)""",
    "clickhouse": """
        CREATE TABLE own_types (y UInt8, kept UInt64 CODEC(ZSTD), numeric_signed Int64, numeric_vast Int128,
            numeric_real Float32, numeric_price Nullable(Decimal(8, 2)), categorical_flag Bool,
            categorical_enum Enum8('sad' = 0, 'glad' = 1), categorical_low LowCardinality(Nullable(String)),
            categorical_fixed FixedString(4), categorical_address IPv4, temporal_day Date,
            temporal_zoned DateTime('Asia/Tokyo'), temporal_fine DateTime64(3), other_array Array(UInt8),
            INDEX by_size numeric_real TYPE minmax) ENGINE = MergeTree ORDER BY y
        AS SELECT n % 2, 9007199254740993 + n, -(n % 7), n % 3, n % 5 * 0.1, n % 4 / 4, n % 3 = 0, n % 2,
            concat('a', toString(n % 3)), concat('b', toString(n % 3)), toIPv4(n % 3), toDate(19000 + n),
            1700000000 + n * 86400, 1700000000 + n, [n]
        FROM (SELECT number + 1 AS n FROM numbers(60))""",
}


def test_own_types(server, tmp_path):
    server.run(TABLES[server.dialect])
    scores = wfs.score(server.url, "OWN_TYPES", target="y", exclude="kept", save_bins=tmp_path / "bins.json")
    assert list(scores["kind"]) == [name.split("_")[0] for name in scores["feature"]]
    assert (scores.loc[scores["kind"] != "other", "bins"] > 1).all()

    (tmp_path / "t.ddl").write_text(server.schema("own_types"))
    statement = wfs.sql(schema=tmp_path / "t.ddl", target="y", exclude="kept", dialect=server.dialect)
    oracle.assert_same(server.run(statement), scores)
    assert len(wfs.drift(server.url, "own_types", by="temporal_zoned", features="y", period="day")) == 60
    segments = wfs.score(
        server.url, "own_types", target="y", by="categorical_address", features="numeric_real"
    )
    assert len(segments) == 4

    wfs.bins(server.url, "own_types", target="y", features="numeric_real", save_bins=tmp_path / "one.json")
    applied = wfs.apply(tmp_path / "one.json", server.url, "own_types")
    assert sorted(map(int, applied["kept"])) == [9007199254740993 + n for n in range(1, 61)]
    assert not applied.isna().any(axis=None) and isinstance(applied["temporal_zoned"][0], pd.Timestamp)


@pytest.mark.parametrize(
    ("dialect", "printed"),
    [
        ("trino", '"CREATE TABLE hive.shop.t (\n   ""my x"" double,\n   y integer\n)"\n'),
        ("clickhouse", "CREATE TABLE shop.t\\n(\\n    `my x` Float64 COMMENT \\'a\\',\\n    `y` UInt8\\n)\n"),
        ("postgres", 'create table Shop.T ("my x" float8 not null, Y int)'),
    ],
)
def test_a_schema_as_its_client_prints_it(tmp_path, dialect, printed):
    (tmp_path / "t.ddl").write_text(printed)
    statement = wfs.sql(schema=tmp_path / "t.ddl", target="y", dialect=dialect).replace("`", '"')
    assert '"shop"."t"' in statement and '"my x" AS x1' in statement and '"y" AS class' in statement

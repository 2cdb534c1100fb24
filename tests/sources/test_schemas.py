import duckdb
import pytest

import warehouse_fs as wfs
from tests.support import oracle
from warehouse_fs.sources.schemas import read_schema

BEELINE = """\
+----------------------------------------------------+
|                   createtab_stmt                   |
+----------------------------------------------------+
| CREATE EXTERNAL TABLE `shop.orders`(               |
|   `amount` decimal(10,2) COMMENT 'net, (it\\'s) so; yes',  |
|   `tags` map<string,array<struct<a:int,`b c`:string>>>,  |
|   `order` varchar(20))                             |
| COMMENT 'orders (all)'                             |
| PARTITIONED BY (                                   |
|   `day` date COMMENT 'local')                      |
| CLUSTERED BY (amount) SORTED BY (amount ASC) INTO 4 BUCKETS |
| ROW FORMAT SERDE 'org.apache.hadoop.hive.ql.io.orc.OrcSerde' WITH SERDEPROPERTIES ('a'='b') |
| TBLPROPERTIES ('transient_lastDdlTime'='1')        |
+----------------------------------------------------+
"""
SPARK = """\
CREATE TABLE spark_catalog.shop.orders (
  amount DECIMAL(10,2) NOT NULL COMMENT 'net',
  tags MAP<STRING, ARRAY<STRUCT<a: INT, `b c`: STRING>>>,
  order STRING COLLATE UTF8_BINARY,
  day DATE)
USING parquet
OPTIONS ('path' = '/data/orders')
PARTITIONED BY (day)
TBLPROPERTIES ('owner' = 'crm');
"""


@pytest.mark.parametrize("text", [BEELINE, SPARK])
def test_show_create_table_is_read(tmp_path, text):
    (tmp_path / "t.ddl").write_text(text)
    name, types = read_schema(tmp_path / "t.ddl", "hive", None)
    assert name == "`shop`.`orders`"
    assert {column: spelt[:3].upper() for column, spelt in types.items() if column != "order"} == {
        "amount": "DEC",
        "tags": "MAP",
        "day": "DAT",
    }
    assert "`order`" in wfs.sql(schema=tmp_path / "t.ddl", target="ORDER", dialect="hive")


@pytest.mark.parametrize(
    ("dialect", "name"), [("hive", "a.b"), ("hive", "a:b"), ("hive", "a,b"), ("spark", "${a}")]
)
def test_a_name_that_the_engine_cannot_read_is_refused(tmp_path, dialect, name):
    (tmp_path / "t.ddl").write_text(f"CREATE TABLE t (`{name}` int, y int)")
    with pytest.raises(wfs.InputError, match="cannot read the name"):
        wfs.sql(schema=tmp_path / "t.ddl", target="y", dialect=dialect)


def test_a_file_without_a_table_is_refused(fixtures):
    with pytest.raises(wfs.InputError, match="no CREATE TABLE"):
        wfs.sql(schema=fixtures / "players.csv", target="churned")


def test_sql_for_a_sample_file_reads_that_file_or_the_table_named(fixtures):
    path = fixtures / "customers.csv"
    expected = wfs.score(path, target="churn")
    connection = duckdb.connect()
    oracle.assert_same(connection.sql(wfs.sql(path, target="churn")).df(), expected)
    connection.execute(
        f"CREATE SCHEMA crm; CREATE TABLE crm.people AS FROM read_csv('{path}', types = {{churn: 'text'}})"
    )
    oracle.assert_same(connection.sql(wfs.sql(path, "crm.people", target="churn")).df(), expected)

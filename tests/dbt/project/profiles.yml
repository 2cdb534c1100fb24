shop:
  target: duckdb
  outputs:
    duckdb: {type: duckdb, path: shop.duckdb}
    spark:
      type: spark
      method: session
      host: localhost
      schema: default
      server_side_parameters:
        spark.sql.shuffle.partitions: "2"
        spark.ui.enabled: "false"

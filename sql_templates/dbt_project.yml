name: warehouse_fs
version: "0.1.0"
config-version: 2
require-dbt-version: ">=1.11.0"
macro-paths: ["macros"]

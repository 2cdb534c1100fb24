SELECT * FROM {{ "'customers.parquet'" if target.type == 'duckdb' else 'parquet.`' ~ var('folder') ~ '/customers.parquet`' }}
WHERE batch <= {{ var('batch') }}

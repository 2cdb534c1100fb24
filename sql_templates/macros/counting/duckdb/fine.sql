{# DuckDB's way to count: one GROUP BY per column, which is several times faster there than unpivoting.

   A look at the first rows gives each column of numbers a grid (grids.sql), and one pass counts on it
   (buckets.sql). Buckets that prove too coarse are counted again by value (recounts.sql), so a bad guess
   costs only time. A rendered statement holds all three steps. Python runs them one by one, and leaves out
   what the table does not need (warehouse_fs/engines/duckdb/counting.py). #}

{% macro duckdb__fine_steps(job, name) -%}
{%- set wfs, batches = warehouse_fs, [] -%}
{%- for part in wfs.counted_apart(job) -%}
    {%- do batches.extend(wfs.column_batches(part, wfs.duckdb_batch_size())) -%}
{%- endfor -%}
-- The fine counts: the rows of each column by level or by bucket, and by class.
{{ name }} AS (
{%- for batch in batches %}
{%- set numbers = wfs.gridded_columns(batch) %}
{{ '' if loop.first else 'UNION ALL ' }}(WITH
{{ wfs.duckdb_source_step(batch) }},
{%- if numbers %}
{{ wfs.grid_step(batch) }},
{%- endif %}
wfs_buckets AS (
    {{ wfs.duckdb_buckets(batch, grids=none if numbers else {}) }}
){{ ',' if numbers else '' }}
{%- if numbers %}
{{ wfs.settled_counts(batch, 'wfs_buckets', grids=none, coarse=numbers, keys=numbers) }}
{%- else %}
FROM wfs_buckets
{%- endif %})
{%- endfor %}
)
{%- endmacro %}

{# Planning a branch costs more with each branch beside it, so a wide table goes in batches. #}
{% macro duckdb_batch_size() %}{{ return(64) }}{% endmacro %}

{# A table is read afresh for each column, and a view or a query once. #}
{% macro duckdb_source_step(job) -%}
-- The rows to count.
{{ warehouse_fs.source_step(job, 'wfs_source', 'MATERIALIZED ' if job.is_computed else 'NOT MATERIALIZED ') }}
{%- endmacro %}

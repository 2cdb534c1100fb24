{# DuckDB's way from a table to cells and cuts: one GROUP BY per column, and no sample.

   Levels are counted as they are. Numbers are counted in fine buckets, on a grid chosen from a look at the first rows
   (duckdb_grids.sql, duckdb_buckets.sql). Buckets that turn out too coarse are counted again by raw value
   (duckdb_recounts.sql), so a bad guess costs only time.

   A rendered statement does all this by itself. Python runs the same steps one by one, and tells the later ones
   through `job.known` what the earlier ones found: `grids`, the `spans` of raw columns, `buckets` (a table),
   and the columns that are `coarse` or `counters`. #}

{% macro duckdb_cell_steps(job) -%}
{%- set numbers = warehouse_fs.gridded_columns(job) -%}
{%- set coarse, counters = [], [] -%}
{%- for column in numbers -%}
    {%- do coarse.append(column) if column.index in job.known.get('coarse', [column.index]) -%}
    {%- do counters.append(column) if column.index in job.known.get('counters', [column.index]) -%}
{%- endfor -%}
{%- set segments = warehouse_fs.leading(job.segment_keys) -%}
{{ warehouse_fs.duckdb_bucket_steps(job) }},
{%- if coarse or counters %}
{{ warehouse_fs.duckdb_recount_steps(job) }},
{%- endif %}
{%- if job.cuts is none %}
-- Text whose last level is a word is counted already, and skips the steps that cut numbers.
wfs_worded AS MATERIALIZED (
    SELECT feature FROM wfs_buckets WHERE level IS NOT NULL GROUP BY feature
    HAVING {{ warehouse_fs.is_word('max(level)') }} AND NOT {{ warehouse_fs.has_kind(job, 'numeric') }}{{ ' OR max(copies) > 1' if warehouse_fs.is_condensed(job) }}
),
{%- endif %}
wfs_cells AS (
    SELECT feature, level, bucket, number, lowest, {{ segments }}class, {{ warehouse_fs.amounts(job) }}
    FROM wfs_buckets{{ ' ANTI JOIN wfs_worded USING (feature)' if job.cuts is none }}{{ ' ANTI JOIN wfs_coarse USING (feature, bucket)' if coarse }}
    {%- if coarse %}
    UNION ALL
    {{ warehouse_fs.recounted_cells(job, coarse) }}
    {%- endif %}
)
{%- if job.cuts is none %},
wfs_distinct AS (
    SELECT feature, level, max(number) AS number, 1 AS share,
        sum(row_count){{ ' FILTER (segment1 = first_segment)' if job.reference }} AS row_count
    FROM wfs_cells{{ ' JOIN (SELECT feature, min(segment1) AS first_segment FROM wfs_cells GROUP BY feature) USING (feature)' if job.reference }}
    GROUP BY feature, level, bucket, CASE WHEN bucket IS NULL THEN number END
    {%- if job.reference %}
    HAVING bool_or(segment1 = first_segment)
    {%- endif %}
),
wfs_values AS (
    {{ warehouse_fs.values_of_cells('wfs_distinct') }}
),
{{ warehouse_fs.cut_steps('wfs_estimates' if counters else 'wfs_cuts', 'wfs_values', job.bins) }}
{%- if counters %},
-- Buckets cannot tell an ID from an amount. Count the values of each suspect exactly.
wfs_census AS (
    {{ warehouse_fs.census(job, counters) }}
),
wfs_cuts AS (
    SELECT e.* REPLACE (
        coalesce(c.distinct_values, e.distinct_values) AS distinct_values, coalesce(c.span, e.span) AS span, coalesce(c.all_whole, e.all_whole) AS all_whole)
    FROM wfs_estimates e LEFT JOIN wfs_census c USING (feature)
)
{%- endif %}
{%- endif %}
{%- endmacro %}

{# Spark's and Hive's way from a table to cells and cuts: a row count, a scan for a sample to cut on, and a scan to count. #}

{% macro cluster_cell_steps(job) -%}
-- The rows to score.
wfs_source AS (
    {{ warehouse_fs.source_rows(job) }}
),
-- One cell per row and column.
wfs_cells AS (
    {{ warehouse_fs.long_cells(job) if job.long else warehouse_fs.exploded_cells(job, 'wfs_source') }}
)
{%- if job.cuts is none %},
{{ warehouse_fs.sample_steps(job) }},
wfs_distinct AS (
    SELECT feature, level, number, sum(row_count) AS row_count, min(share) AS share
    FROM wfs_sampled_cells
    GROUP BY feature, level, number
),
wfs_values AS (
    {{ warehouse_fs.values_of_cells('wfs_distinct') }}
),
{{ warehouse_fs.cut_steps('wfs_cuts', 'wfs_values', job.bins) }}
{%- endif %}
{%- endmacro %}

{# A wide relation's cells. A sample's cells include the target's, as the NULL feature, and hold whole numbers as text, since doubles would merge large IDs.
   The exploded expressions are kept short: Java does not compile a generated method of over 8,000 bytes, and Spark then crawls. #}
{% macro exploded_cells(job, relation, sampled=false) -%}
    {%- set with_target = sampled and job.bins_target -%}
    {%- set no_level, no_number = 'CAST(NULL AS string)', 'CAST(NULL AS double)' -%}
    {%- set levels, numbers = [], [] -%}
    {%- for column in job.columns + ([{'alias': 'class', 'type': 'float', 'is_number': true}] if with_target else []) -%}
        {%- do levels.append(warehouse_fs.cell_level(column, sampled)) -%}
        {%- do numbers.append(warehouse_fs.as_double(column.alias, column.type) if levels[-1] == no_level else no_number) -%}
    {%- endfor -%}
    {%- set has_levels, has_numbers = levels | reject('eq', no_level) | list, numbers | reject('eq', no_number) | list -%}
    SELECT {{ 'CASE WHEN place < ' ~ job.columns | length ~ ' THEN place + 1 END' if with_target else 'place + 1' }} AS feature,
        {{ ('cell.level' if has_numbers else 'cell') if has_levels else no_level }} AS level,
        {{ warehouse_fs.as_number('cell.number' if has_levels else 'cell', 'float') if has_numbers else no_number }} AS number, {{ no_number }} AS lowest,
        {{ 'row_count, share' if sampled else warehouse_fs.leading(job.segment_keys) ~ 'class, ' ~ warehouse_fs.amounts(job) }}
    FROM {{ relation }}
    LATERAL VIEW posexplode(array(
        {%- for level in levels %}
        {%- set number = numbers[loop.index0] %}
        {{ "named_struct('level', %s, 'number', %s)" % (level, number) if has_levels and has_numbers else number if has_numbers else level }}{{ ',' if not loop.last }}
        {%- endfor %}
    )) cells AS place, cell
{%- endmacro %}

{# A long table is in cells already. Counting equal ones first saves reading each value as a number. #}
{% macro long_cells(job) -%}
    {%- set column = job.columns[0] -%}
    {%- set segments = warehouse_fs.leading(job.segment_keys) -%}
    SELECT feature, {{ warehouse_fs.cell_level(column) }} AS level,
        {{ warehouse_fs.as_number(column.alias, column.type) if column.is_number else 'CAST(NULL AS double)' }} AS number, CAST(NULL AS double) AS lowest,
        {{ segments }}class, {{ warehouse_fs.sum_amounts(job, raw=true) }}
    FROM wfs_source
    GROUP BY feature, {{ column.alias }}, {{ segments }}class
{%- endmacro %}

{% macro cell_level(column, sampled=false) %}
    {%- set is_spelt = not column.is_number or (sampled and column.type == 'integer') -%}
    {{ return(warehouse_fs.as_level(column.alias, column.type) if is_spelt else 'CAST(NULL AS string)') }}
{% endmacro %}

{# Steps to `wfs_sampled_cells`: every row of a small table, or a seeded sample of a large one.
   A row that stands for many is that much likelier to be drawn. A long table is sampled feature by feature. #}
{% macro sample_steps(job) -%}
{%- set population = 'wfs_cells' if job.long else 'wfs_source' -%}
{%- set key = 'feature' if job.long else '1' -%}
{%- set limit = warehouse_fs.exact_rows() -%}
{%- set fields = ['level', 'number'] if job.long else job.columns | map(attribute='alias') | list -%}
wfs_sizes AS (
    {%- if job.known.get('rows') and not (job.long or job.count or job.reference) %}
    SELECT 1 AS sample_key, {{ job.known.rows }} AS stored_rows, {{ job.known.rows }} AS all_rows
    {%- elif job.reference %}
    SELECT sample_key, segment1 AS first_segment, stored_rows, all_rows
    FROM (
        SELECT *, min(segment1) OVER (PARTITION BY sample_key) AS earliest
        FROM (
            SELECT {{ key }} AS sample_key, segment1, count(*) AS stored_rows, sum(row_count) AS all_rows
            FROM {{ population }} GROUP BY {{ 'feature, ' if job.long }}segment1
        ) AS periods
    ) AS ordered
    WHERE segment1 = earliest
    {%- else %}
    SELECT {{ key }} AS sample_key, count(*) AS stored_rows, sum(row_count) AS all_rows FROM {{ population }}{{ ' GROUP BY feature' if job.long }}
    {%- endif %}
),
-- Up to {{ limit }} rows to cut on.
wfs_sample AS (
    SELECT {{ 'feature, ' if job.long }}{{ fields | join(', ') }}, class, share, greatest(row_count * share, {{ warehouse_fs.number(1) }}) AS row_count
    FROM (
        SELECT {{ warehouse_fs.broadcast('s') }}p.*, CASE WHEN s.stored_rows <= {{ limit }} THEN 1 ELSE {{ warehouse_fs.number(limit) }} / s.all_rows END AS share
        FROM (SELECT *, {{ key }} AS sample_key FROM {{ population }}) p
        JOIN wfs_sizes s ON p.sample_key = s.sample_key{{ ' AND p.segment1 = s.first_segment' if job.reference }}
    ) AS sized
    WHERE rand(7) < row_count * share
),
wfs_sampled_cells AS (
    {%- if not job.long %}
    {{ warehouse_fs.exploded_cells(job, 'wfs_sample', sampled=true) }}
    {%- elif job.bins_target %}
    SELECT CASE WHEN is_feature THEN feature END AS feature, CASE WHEN is_feature THEN level END AS level,
        CASE WHEN is_feature THEN number ELSE CAST(class AS double) END AS number, share,
        CASE WHEN is_feature THEN row_count ELSE row_count / share END AS row_count
    FROM wfs_sample LATERAL VIEW explode(array(true, false)) sides AS is_feature
    {%- else %}
    SELECT feature, level, number, row_count, share FROM wfs_sample
    {%- endif %}
)
{%- endmacro %}

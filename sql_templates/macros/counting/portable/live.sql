{# The portable way when Python is at hand (warehouse_fs/engines/remote.py). One pass counts every column as
   the first look would. Only the columns that it does not settle are counted again. #}

{% macro first_pass_query(job) -%}
WITH
{{ warehouse_fs.portable_steps(job, 'wfs_fine', warehouse_fs.rounded_count_steps) }}
SELECT * FROM wfs_fine
{%- endmacro %}

{% macro rounded_count_steps(job, name, source) -%}
{{ warehouse_fs.rounded_cells_steps(job, name ~ '_cells', source) }},
{{ warehouse_fs.bucket_count_steps(job, name, name ~ '_cells', bucket='rounded') }}
{%- endmacro %}

{# The features of the first pass whose numbers are not fine enough: those of a column of numbers, or those
   that text spells and that were condensed. #}
{% macro unsettled_query(job, fine) -%}
{%- set wfs = warehouse_fs -%}
WITH
{{- wfs.judged_steps(job, 'wfs_judged', fine) }},
{{ wfs.quantile_rule_steps(job, 'wfs_rules', fine) }}
SELECT feature FROM wfs_judged
WHERE is_coarse OR may_be_key OR (is_range AND all_rows <= {{ wfs.exact_rows() }})
UNION
SELECT feature FROM {{ fine }}
WHERE copies > 1 AND {{ wfs.parsed('level') }} IS NOT NULL
    AND feature IN (SELECT feature FROM wfs_rules WHERE is_numeric)
{%- endmacro %}

{# The fine counts of the numbers of a job's columns. Where many values lie in a tiny range, they have been
   counted one by one, so neighbours with few rows are merged before they leave the engine. #}
{% macro second_pass_query(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set slices = 100 * wfs.fineness(job) -%}
{%- set keys = wfs.segment_keys(job) + ['class'] -%}
WITH
{{ wfs.fine_steps(job, 'wfs_fine') }},
wfs_running AS (
    SELECT *, count(*) OVER (PARTITION BY feature) AS cells,
        sum(row_count) OVER (PARTITION BY feature) AS present,
        sum(row_count) OVER (PARTITION BY feature ORDER BY bucket) AS running
    FROM wfs_fine
    WHERE bucket IS NOT NULL
),
wfs_sliced AS (
    SELECT *, floor({{ wfs.number(slices) }} * running / present) AS last_slice,
        floor({{ wfs.number(slices) }} * (running - sum(row_count) OVER (PARTITION BY feature, bucket)) / present)
            AS first_slice
    FROM wfs_running
),
wfs_merged AS (
    SELECT feature, kind, {{ keys | join(', ') }}, lowest, highest, row_count, weight, squares, distinct_values,
        CASE WHEN cells <= {{ slices }} OR present <= {{ wfs.exact_rows() }} THEN bucket
            ELSE min(bucket) OVER (PARTITION BY feature, first_slice, last_slice) END AS bucket
    FROM wfs_sliced
)
SELECT feature, kind, {{ wfs.to_text('NULL') }} AS level, bucket, min(lowest) AS lowest, max(highest) AS highest,
    {{ keys | join(', ') }}, sum(row_count) AS row_count, sum(weight) AS weight, sum(squares) AS squares,
    CAST(1 AS bigint) AS copies, max(distinct_values) AS distinct_values
FROM wfs_merged
GROUP BY feature, kind, bucket, {{ keys | join(', ') }}
{%- endmacro %}

{# The first pass, with the numbers of `features` taken from the second. #}
{% macro both_passes_query(first, second, features) -%}
SELECT * FROM {{ first }}
WHERE NOT {{ warehouse_fs.is_among('feature', features) }}
    OR coalesce(bucket, {{ warehouse_fs.parsed('level') }}) IS NULL
UNION ALL
SELECT * FROM {{ second }}
{%- endmacro %}

{# Under given bins the engine merges its counts too, since it may hold any number of unseen levels.
   Counts by bin are fine counts again. #}
{% macro binned_pass_query(job) -%}
{%- set wfs = warehouse_fs -%}
WITH
{{ wfs.count_steps(job) }}
SELECT feature, kind, CASE WHEN highest IS NULL THEN bin END AS level,
    max(highest) OVER (PARTITION BY feature, bin) AS bucket, lowest, highest,
    {{ wfs.leading(wfs.segment_keys(job)) }}class, row_count, weight, squares, copies,
    CAST(NULL AS bigint) AS distinct_values
FROM wfs_counts
{%- endmacro %}

{# What the target holds, so that Python can refuse a bad one before counting and can name the event. #}

{# The first row sums up the table. Then come the classes, the largest first. #}
{% macro target_query(job) -%}
{%- set number = 'CAST(class AS double)' if job.target and job.target.kind == 'numeric' else 'CAST(NULL AS double)' -%}
WITH wfs_source AS (
    {{ warehouse_fs.source_rows(dict(job, columns=[]), every_row=true) }}
),
wfs_classes AS (
    SELECT class, count(*) AS stored_rows,
        {%- if job.weight or job.count %}
        sum(CASE WHEN is_valid OR class IS NULL THEN 0 ELSE 1 END) AS invalid_rows,
        sum(CASE WHEN weight > 0 THEN row_count ELSE 0 END) AS row_count, sum(weight) AS weight
        {%- else %}
        0 AS invalid_rows, count(*) AS row_count, count(*) AS weight
        {%- endif %}
    FROM wfs_source
    GROUP BY class
),
wfs_labelled AS (
    SELECT *, class IS NOT NULL AND row_count > 0 AS is_scored, {{ number }} AS number FROM wfs_classes
),
wfs_summed AS (
    SELECT grouping(class) AS is_total, class, sum(stored_rows) AS stored_rows, sum(invalid_rows) AS invalid_rows,
        sum(CASE WHEN class_is_null THEN stored_rows ELSE 0 END) AS unlabelled_rows,
        sum(CASE WHEN is_scored THEN row_count ELSE 0 END) AS row_count, sum(weight) AS weight,
        sum(CASE WHEN is_scored THEN 1 ELSE 0 END) AS classes,
        max(CASE WHEN NOT ({{ warehouse_fs.is_whole('number') }}) THEN 1 ELSE 0 END) AS has_fractions, max(number) - min(number) AS span
    FROM (SELECT *, class IS NULL AS class_is_null FROM wfs_labelled) AS labelled
    GROUP BY ROLLUP (class)
)
SELECT {{ warehouse_fs.class_label(job) }} AS class, CAST(stored_rows AS bigint) AS stored_rows, CAST(invalid_rows AS bigint) AS invalid_rows,
    CAST(unlabelled_rows AS bigint) AS unlabelled_rows, CAST(row_count AS double) AS row_count, CAST(weight AS double) AS weight,
    CAST(classes AS bigint) AS classes,
    has_fractions = 0 AND {{ warehouse_fs.is_counter('classes', 'row_count', 'span') }} AS is_counter
FROM wfs_summed
WHERE is_total = 1 OR classes = 1
ORDER BY is_total DESC, row_count DESC, class
LIMIT {{ warehouse_fs.most_classes() + 1 }}
{%- endmacro %}

{# Whether the first rows already show a numeric target to need bins. #}
{% macro many_values_query(job) -%}
SELECT count(DISTINCT class) > {{ warehouse_fs.most_numeric_classes() }}
FROM (SELECT class FROM ({{ warehouse_fs.source_rows(dict(job, columns=[]), every_row=true) }}) WHERE class IS NOT NULL AND weight > 0 LIMIT 4096)
{%- endmacro %}

{# The event among two classes, given as (label, weight). #}
{% macro event_query(classes, event) -%}
{%- set rows = [] -%}
{%- for label, weight in classes %}{% do rows.append([warehouse_fs.text(label), warehouse_fs.number(weight)]) %}{% endfor -%}
WITH wfs_classes AS ({{ warehouse_fs.literal_rows(['class', 'weight'], rows) }}),
{{ warehouse_fs.event_steps('wfs_events', 'wfs_classes', 'weight', event) }}
SELECT class FROM wfs_events WHERE is_event
{%- endmacro %}

{# How many segments there are, the first of them and its rows, and the rows in none. #}
{% macro segments_query(job) -%}
{%- set segments = job.segment_keys | join(', ') -%}
WITH wfs_source AS (
    {{ warehouse_fs.source_rows(dict(job, columns=[])) }}
)
SELECT count(*) AS segments, CAST(min(segment1) AS string) AS first_segment,
    CAST(min_by(row_count, segment1) AS bigint) AS first_rows,
    CAST(sum(CASE WHEN segment1 IS NULL THEN stored_rows ELSE 0 END) AS bigint) AS rows_in_none
FROM (SELECT {{ segments }}, count(*) AS stored_rows, sum(row_count) AS row_count FROM wfs_source GROUP BY {{ segments }}) AS segments
{%- endmacro %}

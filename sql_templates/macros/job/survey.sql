{# Looks at the target and the segments, so that Python can refuse bad ones before counting. #}

{# The first row sums up the table. Then come the classes, the largest first. #}
{% macro target_query(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set is_numeric = job.target and job.target.kind == 'numeric' -%}
{%- set weight = 's.weight' if job.weight else 's.row_count' -%}
WITH wfs_source AS (
    {{ wfs.source_rows(wfs.revised(job, columns=[]), every_row=true) }}
),
wfs_classes AS (
    SELECT class, count(*) AS stored_rows, class IS NULL AS is_unlabelled,
        {{ wfs.to_double('class' if is_numeric else 'NULL') }} AS number,
        {%- if job.weight or job.count %}
        sum(CASE WHEN is_valid OR class IS NULL THEN 0 ELSE 1 END) AS invalid_rows,
        sum(CASE WHEN {{ weight }} > 0 THEN {{ 'row_count' if job.count else 1 }} ELSE 0 END) AS row_count,
        sum({{ weight }}) AS weight
        {%- else %}
        0 AS invalid_rows, count(*) AS row_count, count(*) AS weight
        {%- endif %}
    FROM wfs_source s
    GROUP BY class
),
wfs_summed AS (
    SELECT grouping(class) AS is_total, class,
        sum(stored_rows) AS stored_rows, sum(invalid_rows) AS invalid_rows, sum(weight) AS weight,
        sum(CASE WHEN is_unlabelled THEN c.stored_rows ELSE 0 END) AS unlabelled_rows,
        sum(CASE WHEN is_unlabelled THEN 0 ELSE row_count END) AS row_count,
        sum(CASE WHEN is_unlabelled OR c.row_count = 0 THEN 0 ELSE 1 END) AS classes,
        max(CASE WHEN NOT ({{ wfs.is_whole('number') }}) THEN 1 ELSE 0 END) AS has_fractions,
        max(number) - min(number) AS span
    FROM wfs_classes c
    GROUP BY ROLLUP (class)
)
SELECT {{ wfs.class_label(job) }} AS class,
    {%- for name in ['stored_rows', 'invalid_rows', 'unlabelled_rows', 'classes'] %}
    {{ wfs.to_bigint(name) }} AS {{ name }},
    {%- endfor %}
    {{ wfs.to_double('row_count') }} AS row_count, {{ wfs.to_double('weight') }} AS weight,
    has_fractions = 0 AND {{ wfs.is_counter('s.classes', 's.row_count', 'span') }} AS is_counter
FROM wfs_summed s
WHERE is_total = 1 OR s.classes = 1
ORDER BY is_total DESC, row_count DESC, class
LIMIT {{ wfs.most_classes() + 1 }}
{%- endmacro %}

{# Whether the first rows already show a numeric target to need bins. #}
{% macro many_values_query(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set first_rows = 4096 -%}
SELECT count(DISTINCT class) > {{ wfs.most_numeric_classes() }} AS has_many
FROM (
    SELECT class FROM ({{ wfs.source_rows(wfs.revised(job, columns=[]), every_row=true) }}) AS every_row
    WHERE class IS NOT NULL{% for amount in wfs.row_amounts(job) %} AND {{ amount }} > 0{% endfor %}
    LIMIT {{ first_rows }}
) AS first_rows
{%- endmacro %}

{# How many segments there are, and the rows in none. #}
{% macro segments_query(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set segments = wfs.segment_keys(job) | join(', ') -%}
WITH wfs_source AS (
    {{ wfs.source_rows(wfs.revised(job, columns=[])) }}
),
wfs_segments AS (
    SELECT {{ segments }}, count(*) AS stored_rows
    FROM wfs_source
    GROUP BY {{ segments }}
)
SELECT count(*) AS segments,
    CAST(sum(CASE WHEN segment1 IS NULL THEN stored_rows ELSE 0 END) AS bigint) AS rows_in_none
FROM wfs_segments
{%- endmacro %}

{# Up to `most` of a text column's values, each with its rows. #}
{% macro spellings_query(relation, name, most) -%}
SELECT {{ warehouse_fs.to_text('spelling') }} AS spelt, count(*) AS n
FROM ({{ warehouse_fs.renamed({'spelling': warehouse_fs.quote(name)}, relation) }}) AS spellings
GROUP BY spelling
LIMIT {{ most }}
{%- endmacro %}

{# An estimate of a column's distinct values, in fixed memory. #}
{% macro distinct_estimate_query(relation, name) -%}
SELECT {{ warehouse_fs.distinct_estimate(warehouse_fs.quote(name)) }} AS estimate FROM {{ relation }}
{%- endmacro %}

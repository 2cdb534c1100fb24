{# DuckDB's second look, at the few columns that buckets did not settle. Each kind of look is one branch for all
   columns, which reads nothing if no column needs it. #}

{# Steps from `wfs_buckets` to the buckets that must be counted again, and to the columns that may be IDs. #}
{% macro duckdb_recount_steps(job) -%}
{%- set fineness = 7 * [job.bins, 10] | max -%}
{%- set rows = 'sum(row_count) FILTER (segment1 = (SELECT min(segment1) FROM wfs_buckets))' if job.reference else 'sum(row_count)' -%}
wfs_extents AS (
    SELECT feature, sum(row_count) AS present, count(row_count) AS buckets, bool_and(number = round(number)) AS all_whole,
        max(number) - min(number) AS span, max(abs(number)) AS magnitude, max(row_count) AS largest,
        bool_or(bucket <> number AND NOT isnan(bucket)) AS is_gridded, bool_or(isnan(bucket)) AS has_nan
    FROM (
        SELECT feature, bucket, max(number) AS number, {{ rows }} AS row_count FROM wfs_buckets
        WHERE coalesce(bucket, number) IS NOT NULL GROUP BY feature, bucket, CASE WHEN bucket IS NULL THEN number END
    )
    GROUP BY feature
),
wfs_meetings AS (
    SELECT feature, max(first_bucket) AS bucket
    FROM (SELECT feature, min(bucket) AS first_bucket, max(bucket) AS last_bucket FROM wfs_buckets WHERE NOT isnan(bucket) GROUP BY feature, class)
    GROUP BY feature HAVING max(first_bucket) = min(last_bucket)
),
-- A bucket is too coarse if it holds many rows, if its column has few buckets, or if the classes meet in it and nowhere else.
wfs_coarse AS (
    SELECT feature, bucket
    FROM wfs_buckets JOIN wfs_extents USING (feature)
    WHERE bucket IS NOT NULL AND (has_nan OR is_gridded AND (largest * {{ fineness }} > present OR buckets < {{ fineness }}))
    GROUP BY feature, bucket, is_gridded, present, buckets
    HAVING isnan(bucket)
        OR is_gridded AND ({{ rows }} * {{ fineness }} > present OR buckets < {{ fineness }}) AND min(lowest) IS DISTINCT FROM max(number)
    UNION
    FROM wfs_meetings
),
wfs_counters AS (
    SELECT feature FROM wfs_extents
    WHERE all_whole AND (span BETWEEN present * 0.5 AND present * 2 OR (magnitude > 9e15 AND span <= present * 2 + 4096))
)
{%- endmacro %}

{% macro duckdb_recounts_query(job) -%}
WITH wfs_buckets AS NOT MATERIALIZED (FROM {{ job.known.buckets }}),
{{ warehouse_fs.duckdb_recount_steps(job) }}
SELECT {{ '[]' if 'coarse' in job.known else '(SELECT coalesce(list(DISTINCT feature), []) FROM wfs_coarse)' }} AS coarse,
    (SELECT coalesce(list(feature), []) FROM wfs_counters) AS counters
{%- endmacro %}

{# The cells of the coarse buckets of `columns`, by raw value. #}
{% macro recounted_cells(job, columns) -%}
    {%- set segments = warehouse_fs.leading(job.segment_keys) -%}
    {%- set finds_grids = warehouse_fs.finds_grids(job) -%}
    {%- set doubles, buckets = [], [] -%}
    {%- for column in columns -%}
        {%- do doubles.append(warehouse_fs.as_double(column.alias, column.type)) -%}
        {%- do buckets.append(warehouse_fs.known_bucket(job, column)) if not finds_grids -%}
    {%- endfor -%}
    SELECT feature, NULL, NULL, {{ warehouse_fs.as_number('value', 'float') }} AS number, NULL,
        {{ segments }}{{ warehouse_fs.class_label(job) if warehouse_fs.is_paired(job) else 'class' }}, {{ warehouse_fs.sum_amounts(job, raw=true) }}
    FROM (
        SELECT feature, {{ warehouse_fs.by_feature(columns, doubles) }} AS value,
            {{ warehouse_fs.bucket('value', 'coalesce(shift, 0)', 'coalesce(factor, 1)') if finds_grids else warehouse_fs.by_feature(columns, buckets) }} AS bucket,
            {{ segments }}class, {{ warehouse_fs.amounts(job) }}
        FROM wfs_source, (FROM (SELECT DISTINCT feature FROM wfs_coarse){{ ' LEFT JOIN wfs_grids USING (feature)' if finds_grids }})
    ) SEMI JOIN wfs_coarse USING (feature, bucket)
    GROUP BY feature, number, {{ segments }}class
{%- endmacro %}

{# The exact distinct values of those `columns` that may be IDs, as whole numbers, since doubles would merge large ones.
   Each sets one bit in a word that 32 neighbours share, which keeps the hash table small. #}
{% macro census(job, columns) -%}
    {%- set wholes, fractions = [], [] -%}
    {%- for column in columns -%}
        {%- set double = warehouse_fs.as_double(column.alias, column.type) -%}
        {#- One CASE holds them all, so they must have a type in common. -#}
        {%- set common = 'hugeint' if modules.re.match('(?i) *(u?hugeint|ubigint|bignum|decimal|numeric)', column.sql_type) else 'bigint' -%}
        {%- do wholes.append('TRY_CAST(%s AS %s)' % ((column.alias, common) if column.type == 'integer' else (double, 'bigint'))) -%}
        {%- do fractions.append('false' if column.type == 'integer' else '{0} <> round({0})'.format(double)) -%}
    {%- endfor -%}
    SELECT feature, sum(bit_count(bits)) AS distinct_values, NOT bool_or(has_fraction) AS all_whole,
        CAST(CAST(max(highest) AS hugeint) - min(lowest) AS double) AS span
    FROM (
        SELECT feature, bit_or(1::bigint << CAST(31 + rest AS int)) AS bits, min(whole) AS lowest, max(whole) AS highest, bool_or(is_fraction) AS has_fraction
        FROM (
            SELECT feature, {{ warehouse_fs.by_feature(columns, wholes) }} AS whole, whole % 32 AS rest,
                {{ warehouse_fs.by_feature(columns, fractions) }} AS is_fraction
            FROM {{ 'wfs_rows' if job.bins_target else 'wfs_source' }}, wfs_counters
        )
        GROUP BY feature, whole - rest
    )
    GROUP BY feature
{%- endmacro %}

{# Of `values`, the one that belongs to the column numbered `feature`. #}
{% macro by_feature(columns, values) -%}
    CASE feature{% for column in columns %}{{ '\n               ' if loop.index0 % 4 == 0 }} WHEN {{ column.index }} THEN {{ values[loop.index0] }}{% endfor %} END
{%- endmacro %}

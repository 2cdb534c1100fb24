{# DuckDB's second pass, for the few columns that the first did not settle. Each kind of recount is one
   branch for all columns, which reads nothing if no column needs it. #}

{# Steps from `buckets` to `wfs_unsettled`: each bucket that `needs_recount`, or whose column `may_be_key`.
   The bucket in which alone two classes meet needs one too, since only its values can tell whether their
   ranges overlap. A small table's buckets (small.sql) give exact cuts however coarse they are. #}
{% macro unsettled_steps(job, buckets) -%}
{%- set numbers = '(FROM %s WHERE bucket IS NOT NULL)' % buckets -%}
{{ warehouse_fs.judged_steps(job, 'wfs_judged', numbers) }},
wfs_meetings AS (
    SELECT feature, max(first_bucket) AS bucket
    FROM (
        SELECT feature, min(bucket) AS first_bucket, max(bucket) AS last_bucket
        FROM {{ buckets }} WHERE NOT isnan(bucket) GROUP BY feature, class
    )
    GROUP BY feature HAVING max(first_bucket) = min(last_bucket)
),
wfs_unsettled AS (
    SELECT feature, bucket, may_be_key, is_vast,
        {%- if warehouse_fs.is_small(job) %}
        false AS needs_recount
        {%- else %}
        is_coarse OR isnan(bucket) OR (is_range AND m.feature IS NOT NULL) AS needs_recount
        {%- endif %}
    FROM wfs_judged LEFT JOIN wfs_meetings m USING (feature, bucket)
    WHERE needs_recount OR may_be_key
)
{%- endmacro %}

{# One row: the lists of the features that are `coarse`, and that may be `keys`. #}
{% macro duckdb_unsettled_query(job, buckets) -%}
WITH
{{ warehouse_fs.unsettled_steps(job, buckets) }}
SELECT coalesce(list(DISTINCT feature) FILTER (needs_recount OR is_vast), []) AS coarse,
    coalesce(list(DISTINCT feature) FILTER (may_be_key), []) AS keys
FROM wfs_unsettled
{%- endmacro %}

{% macro duckdb_settled_query(job, buckets, grids, coarse, keys) -%}
WITH
{{ warehouse_fs.duckdb_source_step(job) }},
{{ warehouse_fs.settled_counts(job, buckets, grids, coarse, keys) }}
{%- endmacro %}

{# Steps, and then a SELECT of the fine counts: `buckets`, with the columns `coarse` counted again and the
   columns `keys` by value. A column of a few vast integers is counted again whole, to name them. #}
{% macro settled_counts(job, buckets, grids, coarse, keys) -%}
{%- set wfs = warehouse_fs -%}
{{ wfs.unsettled_steps(job, buckets) }},
{%- if keys %}
wfs_census AS (
    {{ wfs.census(wfs.revised(job, columns=keys)) }}
),
{%- endif %}
wfs_recounted AS (
    SELECT feature, bucket FROM wfs_unsettled
    {%- if keys %} LEFT JOIN wfs_census USING (feature){% endif %}
    WHERE needs_recount{{ ' OR (is_vast AND distinct_values <= %d)' % wfs.most_codes() if keys else '' }}
)
SELECT counts.*{{ ' REPLACE (wfs_census.distinct_values AS distinct_values)' if keys else '' }}
FROM (
    FROM {{ buckets }}
    {%- if coarse %} ANTI JOIN wfs_recounted USING (feature, bucket)
    UNION ALL
    {{ wfs.recounted(wfs.revised(job, columns=coarse), grids) }}
    {%- endif %}
) AS counts{{ ' LEFT JOIN wfs_census USING (feature)' if keys else '' }}
{%- endmacro %}

{# The fine counts of the coarse buckets of a job's columns, value by value. #}
{% macro recounted(job, grids) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set keys = wfs.leading(wfs.segment_keys(job)) ~ 'class' -%}
    {%- set levels = [] -%}
    {%- for column in job.columns -%}
        {%- do levels.append(wfs.level_of(column) if column.type == 'integer' else 'NULL::varchar') -%}
    {%- endfor -%}
    {%- set counted -%}
    (
        SELECT place AS feature, {{ wfs.cleaned('value') }} AS number, level,
            {{ keys }}, {{ wfs.sum_rows(job) }}
        FROM (
            SELECT feature, place, {{ wfs.row_columns(job) | join(', ') }},
                {{ wfs.by_place(wfs.each(wfs.double_of, job.columns)) }} AS value,
                CASE WHEN abs(value) > {{ wfs.largest_exact() }} THEN {{ wfs.by_place(levels) }} END AS level,
                {{ wfs.on_grid('value', 'shift', 'factor') }} - shift AS bucket
            FROM wfs_source, (
                SELECT feature, place, coalesce(shift, 0) AS shift, coalesce(factor, 1) AS factor
                FROM ({{ wfs.places_of(job, 'wfs_recounted') }})
                LEFT JOIN {{ 'wfs_grids' if grids is none else wfs.known_grids(job, grids) }} USING (feature)
            )
        ) SEMI JOIN wfs_recounted USING (feature, bucket)
        GROUP BY place, number, level, {{ keys }}
    )
    {%- endset -%}
    {{ wfs.as_fine_counts(job, counted, level='level', bucket='number', lowest='number', highest='number') }}
{%- endmacro %}

{% macro known_grids(job, grids) %}
    {%- set wfs = warehouse_fs -%}
    {%- set rows = [] -%}
    {%- for column in job.columns -%}
        {%- set grid = grids[column.name] -%}
        {%- do rows.append([wfs.text(column.name), wfs.number(grid.shift), wfs.number(grid.factor)]) -%}
    {%- endfor -%}
    {{ return('(' ~ wfs.literal_rows(['feature', 'shift', 'factor'], rows) ~ ')') }}
{% endmacro %}

{# The distinct values of those of a job's columns that may be keys, if all are whole. They are read as
   integers, since doubles would merge large ones. Each sets one bit in a word that its neighbours share,
   which keeps the hash table small. #}
{% macro census(job) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set neighbours = 32 -%}
    {%- set wholes, fractions = [], [] -%}
    {%- for column in job.columns -%}
        {%- set is_integer = column.type == 'integer' -%}
        {%- set value = column.alias if is_integer else wfs.double_of(column) -%}
        {%- set is_vast = modules.re.match('(?i) *(u?hugeint|ubigint|bignum|decimal|numeric)',
            column.sql_type) -%}
        {#- DuckDB 1.4 cannot cast a bignum straight to a hugeint. -#}
        {%- set value = value ~ '::varchar' if column.sql_type | lower == 'bignum' else value -%}
        {%- do wholes.append('TRY_CAST(%s AS %s)'
            % (value, 'hugeint' if is_integer and is_vast else 'bigint')) -%}
        {%- do fractions.append('false' if is_integer else 'NOT ' ~ wfs.is_whole(value)) -%}
    {%- endfor -%}
    SELECT {{ wfs.feature_name(job) }} AS feature,
        sum(bit_count(bits))::bigint AS distinct_values
    FROM (
        SELECT place AS feature, bit_or(1::bigint << CAST({{ neighbours - 1 }} + rest AS int)) AS bits,
            bool_or(is_fraction) AS has_fraction
        FROM (
            SELECT place, {{ wfs.by_place(wholes) }} AS whole,
                whole % {{ neighbours }} AS rest, {{ wfs.by_place(fractions) }} AS is_fraction
            FROM wfs_source, ({{ wfs.places_of(job, 'wfs_unsettled WHERE may_be_key') }})
        )
        GROUP BY place, whole - rest
    ) AS words
    GROUP BY words.feature HAVING NOT bool_or(has_fraction)
{%- endmacro %}

{# The features of a relation, each with its place among the job's columns. #}
{% macro places_of(job, relation) -%}
    SELECT DISTINCT feature,
                    list_position({{ warehouse_fs.text_array(job.columns | map(attribute='name')) }}, feature)
                        AS place
                FROM {{ relation }}
{%- endmacro %}

{# Of `values`, the one at `place`. #}
{% macro by_place(values) -%}
    {%- if values | unique | list | length == 1 -%}
    {{ values[0] }}
    {%- else -%}
    CASE place
        {%- for value in values %}
                    WHEN {{ loop.index }} THEN {{ value }}
        {%- endfor %} END
    {%- endif -%}
{%- endmacro %}

{# DuckDB's way from a table to cells and cuts: one GROUP BY per column, and no sample.

   Levels are counted as they are. Numbers are counted on a fine grid: adding a large constant to a double rounds it to
   that constant's precision, which takes one instruction, never reorders two values, and lets NULL, NaN and outliers through.
   A look at the first rows chooses each column's constant (its `grid`; 0 keeps raw values). Buckets that turn out
   too coarse are counted again by raw value, so a bad guess costs only time.

   A rendered statement does all this by itself. Python runs the same steps one by one, and tells the later ones
   through `job.known` what the earlier ones found: `grids`, `buckets` (a table) and `recounts`. #}

{% macro duckdb_cell_steps(job) -%}
{%- set numbers = warehouse_fs.gridded_columns(job) -%}
{%- set recounts = job.known.get('recounts') -%}
{%- set keys = warehouse_fs.leading(job.segment_keys) ~ 'class, ' ~ warehouse_fs.amounts(job) -%}
{{ warehouse_fs.duckdb_bucket_steps(job) }},
{%- if numbers and recounts != {} %}
{{ warehouse_fs.duckdb_recount_steps(job) }},
-- The buckets that were fine enough, and the raw values of the others.
wfs_cells AS MATERIALIZED (
    SELECT feature, level, bucket, number, lowest, {{ keys }} FROM wfs_buckets ANTI JOIN wfs_coarse USING (feature, bucket)
    {%- for column in numbers if recounts is none or column.index in recounts.get('coarse', []) %}
    UNION ALL
    SELECT {{ column.index }}, NULL, NULL, {{ warehouse_fs.as_double(column.alias, column.type) }} + 0 AS number, NULL, {{ warehouse_fs.leading(job.segment_keys) }}class, {{ warehouse_fs.sum_amounts(job, raw=true) }}
    FROM wfs_source{{ warehouse_fs.with_grids(job) }}
    WHERE {{ warehouse_fs.bucket(job, column) }} IN (SELECT bucket FROM wfs_coarse WHERE feature = {{ column.index }}) GROUP BY ALL
    {%- endfor %}
)
{%- else %}
wfs_cells AS NOT MATERIALIZED (FROM wfs_buckets)
{%- endif %}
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
{%- set counters = [] %}
{%- for column in numbers if recounts is none or column.index in recounts.get('counters', []) %}{% do counters.append(column) %}{% endfor %}
{{ warehouse_fs.cut_steps('wfs_estimates' if counters else 'wfs_cuts', 'wfs_values', job.bins) }}
{%- if counters %},
-- Buckets cannot tell an ID from an amount. Count the suspects' values exactly, on their own type.
wfs_census AS (
    {%- for column in counters %}
    {{ 'UNION ALL ' if not loop.first }}SELECT feature, count(DISTINCT {{ column.alias }}) FILTER (NOT isnan({{ warehouse_fs.as_double(column.alias, column.type) }})) AS distinct_values,
        {%- set value = column.alias if column.type == 'integer' else warehouse_fs.as_number(column.alias, column.type) %}
        CAST({{ 'CAST(max({0}) AS hugeint) - min({0})'.format(value) if column.type == 'integer' else 'max({0}) - min({0})'.format(value) }} AS double) AS span,
        {{ 'true' if column.type == 'integer' else 'bool_and({0} = round({0}))'.format(value) }} AS all_whole
    FROM wfs_source JOIN wfs_counters ON feature = {{ column.index }} GROUP BY feature
    {%- endfor %}
),
wfs_cuts AS (
    SELECT e.* REPLACE (
        coalesce(c.distinct_values, e.distinct_values) AS distinct_values, coalesce(c.span, e.span) AS span, coalesce(c.all_whole, e.all_whole) AS all_whole)
    FROM wfs_estimates e LEFT JOIN wfs_census c USING (feature)
)
{%- endif %}
{%- endif %}
{%- endmacro %}

{% macro gridded_columns(job) %}
    {{ return([] if job.long or job.cuts is not none else job.columns | selectattr('is_number') | list) }}
{% endmacro %}

{# Steps up to `wfs_buckets`. #}
{% macro duckdb_bucket_steps(job) -%}
-- The rows to score.
{%- if job.bins_target %}
wfs_rows AS {{ 'NOT ' if not job.is_computed }}MATERIALIZED (
    {{ warehouse_fs.source_rows(job) }}
),
wfs_target_values AS (
    SELECT 0 AS feature, CAST(class AS double) AS number, CAST(sum(row_count) AS double) AS row_count, 1 AS spellings, 0 AS words, 1 AS share
    FROM wfs_rows WHERE class IS NOT NULL GROUP BY number
),
{{ warehouse_fs.cut_steps('wfs_target_cuts', 'wfs_target_values', job.bins) }},
wfs_source AS NOT MATERIALIZED (
    SELECT * EXCLUDE (target_cuts, target_values) REPLACE ({{ warehouse_fs.binned_class(job) }} AS class)
    FROM wfs_rows, (SELECT cuts AS target_cuts, value_count AS target_values FROM wfs_target_cuts)
),
{%- else %}
wfs_source AS {{ 'NOT ' if not job.is_computed }}MATERIALIZED (
    {{ warehouse_fs.source_rows(job) }}
),
{%- endif %}
{%- if warehouse_fs.gridded_columns(job) and 'grids' not in job.known %}
wfs_grids AS MATERIALIZED (
    {{ warehouse_fs.duckdb_grids(job, 'wfs_rows' if job.bins_target else 'wfs_source') }}
),
{%- endif %}
{%- if 'buckets' in job.known %}
wfs_buckets AS NOT MATERIALIZED (FROM {{ job.known.buckets }})
{%- else %}
-- Each column's rows by level or by bucket, and by class. A bucket stands for its largest number.
wfs_buckets AS (
    {{ warehouse_fs.duckdb_buckets(job) }}
)
{%- endif %}
{%- endmacro %}

{% macro duckdb_buckets(job) -%}
    {%- set segments = warehouse_fs.leading(job.segment_keys) -%}
    {#- With two classes, counting one of them is faster than grouping by both. -#}
    {%- set classes = job.known.get('classes') or [] -%}
    {%- set paired = classes | length == 2 and not job.weight and not job.count and job.cuts is none
        and (job.known.all_labelled or not job.reference) -%}
    SELECT feature, level, nullif(bucket, 'NaN') AS bucket, nullif(number, 'NaN') + 0 AS number, nullif(lowest, 'NaN') + 0 AS lowest, {{ segments }}
    {%- if paired %}class, CASE WHEN is_first THEN first_rows ELSE both_rows - first_rows END AS row_count
    {%- else %}class, {{ warehouse_fs.amounts(job) }}{% endif %}
    FROM (
        {%- for column in job.columns %}
        {%- set double = warehouse_fs.as_double(column.alias, column.type) if column.kind in ['numeric', 'temporal'] %}
        {%- set no_number = 'NULL::double AS bucket, NULL::double AS number, NULL::double AS lowest' %}
        {%- if job.cuts is not none and not job.long and column.name in job.cuts %}
            {%- set key = 'CASE WHEN ' ~ double ~ " <> 'NaN' THEN " ~ warehouse_fs.frozen_position(double, job.cuts[column.name] | sort) ~ ' END' %}
            {%- set fields = 'NULL::string AS level, NULL::double AS bucket, max({0}) AS number, min({0}) AS lowest'.format(double) %}
        {%- elif not column.is_number %}
            {%- set key = warehouse_fs.as_level(column.alias, column.type) if column.type in ['other', 'float'] else column.alias %}
            {%- set fields = (key if column.type in ['other', 'float'] else warehouse_fs.as_level(key, column.type)) ~ ' AS level, ' ~ no_number %}
        {%- elif job.long or job.known.get('grids', {}).get(column.index) == 0 %}
            {%- set key = column.alias %}
            {%- set fields = 'NULL::string AS level, NULL::double AS bucket, ' ~ double ~ ' AS number, NULL::double AS lowest' %}
        {%- else %}
            {%- set key = warehouse_fs.bucket(job, column) %}
            {%- set fields = 'NULL::string AS level, ' ~ key ~ ' AS bucket, max(' ~ double ~ ') AS number, NULL::double AS lowest' %}
        {%- endif %}
        {{ 'UNION ALL ' if not loop.first }}SELECT {{ 'feature' if job.long else column.index ~ ' AS feature' }}, {{ fields }}, {{ segments }}
        {%- if paired %}count(*) AS both_rows, count_if(class = {{ warehouse_fs.text(classes[0]) }})::bigint AS first_rows
        {%- else %}class, {{ warehouse_fs.sum_amounts(job, raw=true) }}{% endif %}
        FROM wfs_source{{ warehouse_fs.with_grids(job) if column.is_number }} GROUP BY {{ 'feature, ' if job.long }}{{ segments }}{{ key }}{{ ', class' if not paired }}
        {%- endfor %}
    )
    {%- if paired %}, (VALUES (true, {{ warehouse_fs.text(classes[0]) }}), (false, {{ warehouse_fs.text(classes[1]) }})) AS pair (is_first, class)
    WHERE row_count > 0
    {%- endif %}
{%- endmacro %}

{% macro bucket(job, column) %}
    {%- set grid = warehouse_fs.number(job.known.grids[column.index]) if 'grids' in job.known else 'grid' ~ column.index -%}
    {{ return(warehouse_fs.as_double(column.alias, column.type) ~ ' + ' ~ grid) }}
{% endmacro %}

{% macro with_grids(job) %}
    {{ return(', wfs_grids' if warehouse_fs.gridded_columns(job) and 'grids' not in job.known else '') }}
{% endmacro %}

{# One row with each number column's grid, from the first rows of `source`. #}
{% macro duckdb_grids(job, source) -%}
    {%- set numbers = warehouse_fs.gridded_columns(job) -%}
    {%- set looked_at = 2048 -%}
    {%- set rows = job.known.get('rows') or '(SELECT count(*) FROM ' ~ source ~ ')' -%}
    {%- set doubles = [] -%}
    {%- for column in numbers %}{% do doubles.append(warehouse_fs.as_double(column.alias, column.type)) %}{% endfor -%}
    WITH looked_at AS (
        SELECT position, unnest([{{ numbers | map(attribute='index') | join(', ') }}]) AS feature, unnest(numbers) AS number
        FROM (SELECT row_number() OVER () AS position, [{{ doubles | join(', ') }}] AS numbers FROM (FROM {{ source }} LIMIT {{ looked_at }}))
    ),
    spreads AS (
        SELECT feature, count(*) AS seen, count_if(repeats = 1) AS seen_once, bool_and(number = round(number)) AS all_whole,
            quantile_disc(number, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]) AS deciles,
            arg_min(number, position) = min(number) AND arg_max(number, position) = max(number)
                OR arg_min(number, position) = max(number) AND arg_max(number, position) = min(number) AS looks_sorted
        FROM (SELECT feature, number, count(*) AS repeats, min(position) AS position FROM looked_at WHERE abs(number) < 1e250 GROUP BY ALL)
        GROUP BY feature
    ),
    widths AS (
        -- Aim for a third of the rows that make a bucket coarse, where the values lie densest.
        SELECT feature, list_min([deciles[i + 1] - deciles[i] FOR i IN range(1, 11)]) / {{ 2.8 * [job.bins, 10] | max }}
            * CASE WHEN looks_sorted THEN {{ rows }} / {{ looked_at }} ELSE 1 END AS width
        FROM spreads
        WHERE {{ rows }} > {{ warehouse_fs.exact_rows() }} AND seen > 32 AND (looks_sorted OR seen_once * 2 > seen) AND (width > 1 OR NOT all_whole)
    )
    SELECT {% for column in numbers %}coalesce(max(grid) FILTER (feature = {{ column.index }}), 0) AS grid{{ column.index }}{{ ', ' if not loop.last }}{% endfor %}
    FROM (SELECT feature, 1.5e0 * pow(2, 52 + round(log2(width))) AS grid FROM widths WHERE width > 0)
{%- endmacro %}

{# Steps from `wfs_buckets` to the buckets that must be counted again, and to the columns that may be IDs. #}
{% macro duckdb_recount_steps(job) -%}
{%- set fineness = 10 * [job.bins, 10] | max -%}
{%- set rows = 'sum(row_count) FILTER (segment1 = (SELECT min(segment1) FROM wfs_buckets))' if job.reference else 'sum(row_count)' -%}
{%- set numbers = warehouse_fs.gridded_columns(job) -%}
wfs_bucket_rows AS MATERIALIZED (
    SELECT feature, bucket, max(number) AS number, {{ rows }} AS row_count FROM wfs_buckets
    WHERE number IS NOT NULL AND feature IN ({{ numbers | map(attribute='index') | join(', ') }})
    GROUP BY feature, bucket, CASE WHEN bucket IS NULL THEN number END
),
wfs_extents AS MATERIALIZED (
    SELECT feature, sum(row_count) AS present, count(row_count) AS buckets, max(number) - min(number) AS span,
        bool_and(number = round(number)) AS all_whole, max(abs(number)) > 9e15 AS is_vast, bool_or(bucket <> number) AS is_gridded
    FROM wfs_bucket_rows GROUP BY feature
),
-- A bucket is too coarse if it holds many rows, if its column has few buckets, or if two classes meet in it and nowhere else.
wfs_coarse AS MATERIALIZED (
    SELECT feature, bucket FROM wfs_bucket_rows JOIN wfs_extents USING (feature)
    WHERE is_gridded AND (row_count * {{ fineness }} > present OR buckets < {{ fineness }})
    UNION
    SELECT feature, max(first_bucket)
    FROM (SELECT feature, min(bucket) AS first_bucket, max(bucket) AS last_bucket FROM wfs_buckets WHERE bucket IS NOT NULL GROUP BY feature, class)
    GROUP BY feature HAVING max(first_bucket) = min(last_bucket)
),
wfs_counters AS MATERIALIZED (
    SELECT feature FROM wfs_extents
    WHERE all_whole AND (span BETWEEN present * 0.5 AND present * 2 OR (is_vast AND span <= present * 2 + 4096))
)
{%- endmacro %}

{# The statements that Python runs ahead of the counts. #}
{% macro duckdb_grids_query(job) -%}
{{ warehouse_fs.duckdb_grids(job, '(' ~ warehouse_fs.source_rows(job) ~ ')') }}
{%- endmacro %}

{% macro duckdb_buckets_query(job) -%}
WITH {{ warehouse_fs.duckdb_bucket_steps(job) }} FROM wfs_buckets
{%- endmacro %}

{% macro duckdb_recounts_query(job) -%}
WITH wfs_buckets AS NOT MATERIALIZED (FROM {{ job.known.buckets }}),
{{ warehouse_fs.duckdb_recount_steps(job) }}
SELECT (SELECT list(DISTINCT feature) FROM wfs_coarse) AS coarse, (SELECT list(feature) FROM wfs_counters) AS counters
{%- endmacro %}

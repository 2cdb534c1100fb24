{# DuckDB's way from a table to cells and cuts: one GROUP BY per column, and no sample.

   Levels are counted as they are. Numbers are counted in fine buckets, on a grid chosen from a look at the first rows.
   Buckets that turn out too coarse are counted again by raw value, so a bad guess costs only time.

   A rendered statement does all this by itself. Python runs the same steps one by one, and tells the later ones
   through `job.known` what the earlier ones found: `grids`, `buckets` (a table), and the
   columns that are `coarse` or `counters`. #}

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
    HAVING {{ warehouse_fs.is_word('max(level)') }} AND NOT {{ warehouse_fs.has_kind(job, 'numeric') }}
),
{%- endif %}
wfs_cells AS (
    SELECT feature, level, bucket, number, lowest, {{ segments }}class, {{ warehouse_fs.amounts(job) }}
    FROM wfs_buckets{{ ' ANTI JOIN wfs_worded USING (feature)' if job.cuts is none }}{{ ' ANTI JOIN wfs_coarse USING (feature, bucket)' if coarse }}
    {%- for column in coarse %}
    UNION ALL
    SELECT {{ column.index }}, NULL, NULL, nullif({{ warehouse_fs.as_double(column.alias, column.type) }}, 'NaN') + 0 AS number, NULL,
        {{ segments }}{{ warehouse_fs.class_label(job) if warehouse_fs.is_paired(job) else 'class' }}, {{ warehouse_fs.sum_amounts(job, raw=true) }}
    FROM wfs_source{{ warehouse_fs.with_grid(job, column) }}
    WHERE {{ warehouse_fs.bucket(job, column) }} IN (SELECT bucket FROM wfs_coarse WHERE feature = {{ column.index }})
    GROUP BY number, {{ segments }}class
    {%- endfor %}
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
-- Buckets cannot tell an ID from an amount. Count the values of each suspect exactly, on their own type.
wfs_census AS (
    {%- for column in counters %}
    {{ 'UNION ALL ' if not loop.first }}SELECT feature, count(DISTINCT {{ column.alias }}) FILTER (NOT isnan({{ warehouse_fs.as_double(column.alias, column.type) }})) AS distinct_values,
        {%- set value = column.alias if column.type == 'integer' else warehouse_fs.as_number(column.alias, column.type) %}
        CAST({{ 'CAST(max({0}) AS hugeint) - min({0})'.format(value) if column.type == 'integer' else 'max({0}) - min({0})'.format(value) }} AS double) AS span,
        {{ 'true' if column.type == 'integer' else 'bool_and({0} = round({0}))'.format(value) }} AS all_whole
    FROM {{ 'wfs_rows' if job.bins_target else 'wfs_source' }} JOIN wfs_counters ON feature = {{ column.index }} GROUP BY feature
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

{# Steps to `wfs_source`, whose class is a bin if the target needs bins. #}
{% macro duckdb_source_steps(job) -%}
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
)
{%- else %}
wfs_source AS {{ 'NOT ' if not job.is_computed }}MATERIALIZED (
    {{ warehouse_fs.source_rows(job) }}
)
{%- endif %}
{%- endmacro %}

{# Steps up to `wfs_buckets`. #}
{% macro duckdb_bucket_steps(job) -%}
{{ warehouse_fs.duckdb_source_steps(job) }},
{%- if warehouse_fs.gridded_columns(job) and 'grids' not in job.known %}
wfs_grids AS MATERIALIZED (
    {%- set source = 'wfs_rows' if job.bins_target else 'wfs_source' %}
    FROM ({{ warehouse_fs.duckdb_grids(job, source) }})
    WHERE (SELECT count(*) FROM {{ source }}) > {{ warehouse_fs.exact_rows() }}
),
{%- endif %}
{%- if 'buckets' in job.known %}
wfs_buckets AS NOT MATERIALIZED (FROM {{ job.known.buckets }})
{%- else %}
-- The rows of each column by level or by bucket, and by class. A bucket stands for its largest number.
wfs_buckets AS (
    {{ warehouse_fs.duckdb_buckets(job) }}
)
{%- endif %}
{%- endmacro %}

{# With two known classes, counting one of them is faster than grouping by both. The class is then its label. #}
{% macro is_paired(job) %}
    {{ return((job.known.get('classes') or []) | length == 2 and not job.weight and not job.count and job.cuts is none
        and (job.known.all_labelled or not job.reference)) }}
{% endmacro %}

{% macro duckdb_buckets(job) -%}
    {%- set segments = warehouse_fs.leading(job.segment_keys) -%}
    {%- set classes = job.known.get('classes') -%}
    {%- set paired = warehouse_fs.is_paired(job) -%}
    SELECT feature, level, bucket, nullif(number, 'NaN') + 0 AS number, nullif(lowest, 'NaN') + 0 AS lowest, {{ segments }}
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
        {%- elif job.long or ('grids' in job.known and column.index not in job.known.grids) %}
            {%- set key = column.alias %}
            {%- set fields = 'NULL::string AS level, NULL::double AS bucket, ' ~ double ~ ' AS number, NULL::double AS lowest' %}
        {%- else %}
            {%- set key = warehouse_fs.bucket(job, column) %}
            {%- set fields = 'NULL::string AS level, ' ~ key ~ ' AS bucket, max(' ~ double ~ ') AS number, NULL::double AS lowest' %}
        {%- endif %}
        {{ 'UNION ALL ' if not loop.first }}SELECT {{ 'feature' if job.long else column.index ~ ' AS feature' }}, {{ fields }}, {{ segments }}
        {%- if paired %}count(*) AS both_rows, count_if(class = {{ warehouse_fs.text(classes[0]) }})::bigint AS first_rows
        {%- else %}class, {{ warehouse_fs.sum_amounts(job, raw=true) }}{% endif %}
        FROM wfs_source{{ warehouse_fs.with_grid(job, column) if column.is_number }} GROUP BY {{ 'feature, ' if job.long }}{{ segments }}{{ key }}{{ ', class' if not paired }}
        {%- endfor %}
    )
    {%- if paired %}, (VALUES (true, {{ warehouse_fs.text(classes[0]) }}), (false, {{ warehouse_fs.text(classes[1]) }})) AS pair (is_first, class)
    WHERE row_count > 0
    {%- endif %}
{%- endmacro %}

{# A number's bucket. Adding a large `shift` rounds it to even steps. Veltkamp's splitting by `factor` rounds it to a few
   significant bits, which suits long tails. Neither ever reorders two values. A shift of 0 and a factor of 1 keep raw values.
   Infinities may give NaN, and that bucket is then counted again. #}
{% macro bucket(job, column) %}
    {%- set value = warehouse_fs.as_double(column.alias, column.type) -%}
    {%- if 'grids' in job.known -%}
        {%- set grid = job.known.grids[column.index] -%}
        {%- set shifted = '(' ~ value ~ ' + ' ~ warehouse_fs.number(grid.shift) ~ ')' if grid.shift else value -%}
        {%- if grid.factor == 1 %}{{ return(shifted) }}{% endif -%}
        {%- set factor = warehouse_fs.number(grid.factor) -%}
    {%- else -%}
        {%- set shifted, factor = '(' ~ value ~ ' + shift)', 'factor' -%}
    {%- endif -%}
    {{ return('{0} * {1} - ({0} * {1} - {0})'.format(shifted, factor)) }}
{% endmacro %}

{% macro with_grid(job, column) %}
    {%- if 'grids' in job.known or not warehouse_fs.gridded_columns(job) %}{{ return('') }}{% endif -%}
    {{ return(', (SELECT coalesce(max(shift), 0) AS shift, coalesce(max(factor), 1) AS factor FROM wfs_grids WHERE feature = %d)' % column.index) }}
{% endmacro %}

{# Each number column's shift and factor, from the first rows of `source`. Columns that keep raw values have no row. #}
{% macro duckdb_grids(job, source) -%}
    {%- set numbers = warehouse_fs.gridded_columns(job) -%}
    {%- set doubles = [] -%}
    {%- for column in numbers %}{% do doubles.append(warehouse_fs.as_double(column.alias, column.type)) %}{% endfor -%}
    {%- set fineness = [job.bins / 10, 1] | max -%}
    SELECT feature,
        CASE WHEN is_even THEN 1.5e0 * pow(2, 52 + round(log2(step))) WHEN abs(deciles[6]) > deciles[9] - deciles[3] THEN -deciles[6] ELSE 0 END AS shift,
        CASE WHEN is_even THEN 1 ELSE pow(2, 46 - ceil(log2({{ fineness }}))) + 1 END AS factor
    FROM (
        SELECT feature, quantile_disc(number, [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]) AS deciles,
            list_min([deciles[i + 1] - deciles[i] FOR i IN range(1, 11)]) / {{ 20 * fineness }} AS step,
            abs(corr(number, position)) > 0.9 AS is_sorted,
            step > 0 AND deciles[11] - deciles[1] < {{ 1000 * fineness }} * step AND NOT is_sorted AS is_even
        FROM (
            SELECT feature, number, count(*) AS repeats, min(position) AS position
            FROM (
                SELECT row_number() OVER () AS position, unnest([{{ numbers | map(attribute='index') | join(', ') }}]) AS feature, unnest([{{ doubles | join(', ') }}]) AS number
                FROM (FROM {{ source }} LIMIT 2048)
            )
            WHERE abs(number) < 1e100 GROUP BY ALL
        )
        GROUP BY feature
        -- Values that mostly repeat are few, and fastest counted as they are.
        HAVING count(*) > 16 AND (is_sorted OR count_if(repeats = 1) * 2 > count(*))
    )
{%- endmacro %}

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
    HAVING isnan(bucket) OR is_gridded AND ({{ rows }} * {{ fineness }} > present OR buckets < {{ fineness }})
    UNION
    FROM wfs_meetings
),
wfs_counters AS (
    SELECT feature FROM wfs_extents
    WHERE all_whole AND (span BETWEEN present * 0.5 AND present * 2 OR (magnitude > 9e15 AND span <= present * 2 + 4096))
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
SELECT {{ '[]' if 'coarse' in job.known else '(SELECT coalesce(list(DISTINCT feature), []) FROM wfs_coarse)' }} AS coarse,
    (SELECT coalesce(list(feature), []) FROM wfs_counters) AS counters
{%- endmacro %}

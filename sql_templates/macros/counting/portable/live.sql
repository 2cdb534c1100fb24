{# The portable way when Python is at hand (warehouse_fs/engines/remote.py). One pass counts every column as
   the first look would. Further passes read only the columns that it left unsettled. The queries whose
   names start with `local` run in DuckDB, on the fine counts so far. #}

{% macro first_pass_query(job) -%}
WITH
{{ warehouse_fs.portable_steps(job, 'wfs_fine', warehouse_fs.rounded_count_steps) }}
SELECT * FROM wfs_fine
{%- endmacro %}

{% macro rounded_count_steps(job, name, source) -%}
{{ warehouse_fs.rounded_cells_steps(job, name ~ '_cells', source) }},
{{ warehouse_fs.bucket_count_steps(job, name, name ~ '_cells', bucket='rounded') }}
{%- endmacro %}

{# The buckets to split, and a row without a shift for each other bucket of a possible key. #}
{% macro local_splits_query(job, fine) -%}
WITH
{{ warehouse_fs.judged_steps(job, 'wfs_judged', fine) }}
SELECT feature, lowest AS bottom, highest AS top, may_be_key, is_vast,
    {{ warehouse_fs.splitting_shift(job) }} AS shift
FROM wfs_judged
WHERE may_be_key OR {{ warehouse_fs.needs_split() }}
ORDER BY feature, bucket
{%- endmacro %}

{# The fine counts of just those buckets, in parts. The job's columns are all numbers. #}
{% macro split_pass_query(job, splits) -%}
WITH
{{ warehouse_fs.portable_steps(job, 'wfs_fine', warehouse_fs.split_count_steps, splits=splits) }}
SELECT * FROM wfs_fine
{%- endmacro %}

{% macro split_count_steps(job, name, source, splits) -%}
{%- set wfs = warehouse_fs -%}
{%- set names = job.columns | map(attribute='name') | list -%}
{%- set rows = [] -%}
{%- for split in splits if job.long or split.feature in names -%}
    {%- set feature = wfs.text(split.feature) if job.long else names.index(split.feature) + 1 -%}
    {%- do rows.append([feature] + wfs.each(wfs.number, [split.bottom, split.top, split.shift])) -%}
{%- endfor -%}
{{ wfs.rounded_cells_steps(job, name ~ '_cells', source) }},
{{ name }}_splits AS (
    SELECT feature, bottom, top, shift, {{ wfs.first_bucket(job, 'top') }} AS rounded
    FROM ({{ wfs.literal_rows(['feature', 'bottom', 'top', 'shift'], rows) }}) AS listed
),
{{ name }}_bucketed AS (
    SELECT {{ wfs.broadcast('s') }}c.feature, {{ wfs.row_columns(job) | join(', ') }}, number,
        {{ wfs.part_of_bucket() }} AS bucket
    FROM {{ name }}_cells c
    JOIN {{ name }}_splits s ON {{ wfs.agree('c', 's', ['feature', 'rounded']) }}
    WHERE number BETWEEN s.bottom AND s.top
),
{{ wfs.bucket_count_steps(job, name, name ~ '_bucketed') }}
{%- endmacro %}

{# `fine`, with the buckets that were split replaced by their `parts`. #}
{% macro local_split_query(job, fine, parts) -%}
WITH
{{ warehouse_fs.judged_steps(job, 'wfs_judged', fine) }}
SELECT * FROM {{ fine }} AS counts
WHERE NOT EXISTS (
    SELECT 1 FROM wfs_judged j
    WHERE j.feature = counts.feature AND j.bucket = counts.bucket AND {{ warehouse_fs.needs_split() }}
)
UNION ALL
SELECT * FROM {{ parts }}
{%- endmacro %}

{# The features whose rows, by class and segment, are not the same in two relations of fine counts. #}
{% macro local_changes_query(job, before, after) -%}
SELECT DISTINCT feature
FROM (
    SELECT 1 AS sign, * FROM {{ before }} UNION ALL SELECT -1, * FROM {{ after }}
) AS both_counts
GROUP BY feature, {{ warehouse_fs.leading(warehouse_fs.segment_keys(job)) }}class
HAVING sum(sign * copies * row_count) <> 0
{%- endmacro %}

{# Whatever its looks saw, a rendered statement takes each column's counts from one scan. #}
{% macro one_scan_query(job) -%}
WITH
{{ warehouse_fs.enclosed('wfs_fine',
    warehouse_fs.table_steps(warehouse_fs.revised(job, survey=none, cuts={}, periods='wfs_periods'))) }}
SELECT * FROM wfs_fine
{%- endmacro %}

{# `fine`, with `features` taken from `again`. #}
{% macro local_replaced_query(fine, again, features) -%}
SELECT * FROM {{ fine }} WHERE NOT {{ warehouse_fs.is_among('feature', features) }}
UNION ALL
SELECT * FROM {{ again }}
{%- endmacro %}

{# The distinct values of each of a job's columns that holds only whole numbers. #}
{% macro census_query(job) -%}
WITH
{{ warehouse_fs.portable_steps(job, 'wfs_census', warehouse_fs.census_steps) }}
SELECT * FROM wfs_census
{%- endmacro %}

{% macro census_steps(job, name, source) -%}
{%- set wfs = warehouse_fs -%}
{{ wfs.rounded_cells_steps(job, name ~ '_cells', source) }},
{{ name }}_values AS (
    SELECT feature, max(number) AS number FROM {{ name }}_cells c
    WHERE NOT {{ wfs.is_nan('c.number') }}
    GROUP BY feature, cell
),
{{ name }} AS (
    SELECT {{ wfs.feature_name(job) }} AS feature, count(*) AS distinct_values
    FROM {{ name }}_values AS f
    GROUP BY f.feature
    HAVING count(CASE WHEN NOT ({{ wfs.is_whole('number') }}) THEN 1 END) = 0
)
{%- endmacro %}

{% macro local_census_query(job, fine, census) -%}
SELECT {{ warehouse_fs.fine_columns(job) | reject('eq', 'distinct_values') | join(', ') }},
    census.distinct_values
FROM {{ fine }} LEFT JOIN {{ census }} AS census USING (feature)
{%- endmacro %}

{# The features of text that spells numbers, of which some were condensed. They must be counted as numbers. #}
{% macro local_spelt_numbers_query(job, fine) -%}
WITH
{{ warehouse_fs.quantile_rule_steps(job, 'wfs_rules', fine) }}
SELECT DISTINCT feature FROM {{ fine }} JOIN wfs_rules USING (feature)
WHERE is_numeric AND copies > 1 AND {{ warehouse_fs.parsed('level') }} IS NOT NULL
{%- endmacro %}

{# Fine counts by level, as those of categorical features. #}
{% macro local_categorical(levels) -%}
    (SELECT * REPLACE ('categorical' AS kind) FROM {{ levels }})
{%- endmacro %}

{% macro local_classes_query(fine) -%}
SELECT DISTINCT class FROM {{ fine }} WHERE class IS NOT NULL
{%- endmacro %}

{# `fine`, with the levels that spell the numbers of `features` replaced by the buckets of `numbers`. #}
{% macro local_respelt_query(fine, numbers, features) -%}
SELECT * FROM {{ fine }}
WHERE NOT {{ warehouse_fs.is_among('feature', features) }} OR {{ warehouse_fs.parsed('level') }} IS NULL
UNION ALL
SELECT * FROM {{ numbers }} WHERE bucket IS NOT NULL
{%- endmacro %}

{# Under given bins the engine merges its counts too, since it may hold any number of unseen levels.
   Counts by bin are fine counts again. #}
{% macro binned_pass_query(job) -%}
{%- set wfs = warehouse_fs -%}
WITH
{{ wfs.fine_steps(job, 'wfs_fine') }},
{{ wfs.merge_steps(wfs.revised(job, period=none, binning=wfs.ungrouped(job.binning)), 'wfs_fine') }}
-- A word among numbers keeps its bin only where the kind is left to the values.
SELECT feature, CASE WHEN kind <> 'numeric' OR highest IS NOT NULL OR bin IS NULL THEN kind END AS kind,
    CASE WHEN highest IS NULL THEN bin END AS level,
    max(highest) OVER (PARTITION BY feature, bin) AS bucket, lowest, highest,
    {{ wfs.leading(wfs.segment_keys(job)) }}class, row_count, weight, squares, copies,
    {{ wfs.to_bigint('NULL') }} AS distinct_values
FROM wfs_counts
{%- endmacro %}

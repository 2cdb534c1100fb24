{# DuckDB's buckets for a table that is known to be small, where planning a GROUP BY per column would cost more than running it.

   The cuts must be exact, yet need few of the values. Unless some value holds a bin's worth of rows, each cut is a quantile
   or the value before it. So the quantiles stay as they are, and the values between two of them merge into one bucket. #}

{% macro duckdb_small_buckets_query(job) -%}
{%- set rest = warehouse_fs.leading(job.segment_keys) ~ 'class' -%}
{%- set steps = 2 * job.bins -%}
{%- set numbers, levels = [], [] -%}
{%- for column in job.columns -%}
    {%- do numbers.append(warehouse_fs.as_double(column.alias, column.type)) if column.is_number else levels.append(warehouse_fs.as_level(column.alias, column.type)) -%}
{%- endfor -%}
WITH
{{ warehouse_fs.duckdb_source_steps(dict(job, is_computed=true)) }},
wfs_numbers AS (
    SELECT * REPLACE ({{ warehouse_fs.as_number('value', 'float') }} AS value)
    FROM (
        SELECT unnest([{{ job.columns | selectattr('is_number') | map(attribute='index') | join(', ') }}]::int[]) AS feature,
            unnest([{{ numbers | join(', ') }}]::double[]) AS value, {{ rest }}, {{ warehouse_fs.amounts(job) }}
        FROM wfs_source
    )
),
-- A value with enough rows to fill a bin would cover two of these quantiles.
wfs_quantiles AS (
    SELECT feature, quantile_disc(value, [{% for step in range(2 * steps + 1) %}{{ step / steps / 2 }}{{ ', ' if not loop.last }}{% endfor %}]::double[]) AS quantiles
    FROM wfs_numbers
    GROUP BY feature
    HAVING count(value) >= {{ 10 * steps }} AND list_unique(quantiles) = len(quantiles)
        AND {{ 'false' if job.count or job.reference else 'NOT ' ~ warehouse_fs.is_named_as_key(job) }}
),
-- One row, with a list for each quantile. A join would copy all the quantiles to each value.
wfs_edges AS (
    SELECT {% for step in range(1, steps) %}list(quantiles[{{ 2 * step + 1 }}] ORDER BY feature) AS edges{{ step }}{{ ', ' if not loop.last }}{% endfor %}
    FROM range(1, {{ job.columns | length + 1 }}) AS features (feature) LEFT JOIN wfs_quantiles USING (feature)
)
{%- set edges, buckets = [], [] %}
{%- for step in range(1, steps) %}
    {%- do edges.append('edges%d[feature]' % step) %}{% do buckets.append('%d + (value = edges%d[feature])::int' % (2 * step, step)) %}
{%- endfor %}
SELECT feature, NULL::string AS level, bucket::double AS bucket, max(value) AS number, min(value) AS lowest, {{ rest }}, {{ warehouse_fs.sum_amounts(job, raw=true) }}
FROM (
    SELECT *, CASE WHEN edges1[feature] IS NOT NULL AND value IS NOT NULL THEN {{ warehouse_fs.frozen_position('value', edges, buckets + [2 * steps]) }} END AS bucket
    FROM wfs_numbers, wfs_edges
)
GROUP BY feature, bucket, CASE WHEN bucket IS NULL THEN value END, {{ rest }}
UNION ALL
SELECT feature, level, NULL, NULL, NULL, {{ rest }}, {{ warehouse_fs.sum_amounts(job, raw=true) }}
FROM (
    SELECT unnest([{{ job.columns | rejectattr('is_number') | map(attribute='index') | join(', ') }}]::int[]) AS feature,
        unnest([{{ levels | join(', ') }}]::string[]) AS level, {{ rest }}, {{ warehouse_fs.amounts(job) }}
    FROM wfs_source
)
GROUP BY feature, level, {{ rest }}
{%- endmacro %}

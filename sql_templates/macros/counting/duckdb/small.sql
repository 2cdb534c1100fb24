{# DuckDB's pass over a table that is known to be small, where planning a GROUP BY per column would cost more
   than running it.

   The cuts must be exact, yet need few of the values. Unless some value holds a bin's worth of rows, each
   cut is a quantile or the value before it. So the quantiles stay as they are, and the values between two
   of them merge into one bucket. `merged` lists the columns for which that is worth trying. #}

{% macro duckdb_small_query(job, merged) -%}
{%- set wfs = warehouse_fs -%}
{%- set by_value = job.columns | selectattr('is_number') | reject('in', merged) | list -%}
{%- set by_level = job.columns | rejectattr('is_number') | list -%}
{%- set branches = [wfs.merged_counts_of(job, merged)] if merged else [] -%}
{%- for columns in [by_value, by_level] if columns -%}
    {%- set branch -%}
    SELECT {{ wfs.places_among(job, columns) }}[place] AS feature,
        {%- if columns[0].is_number %}
        NULL::varchar AS level, cell AS bucket, cell AS lowest, cell AS highest,
        {%- else %}
        cell AS level, {{ wfs.no_bucket() }},
        {%- endif %}
        {{ wfs.tallies(job) }}, 1 AS copies
    FROM ({{ wfs.unpivoted('wfs_source', wfs.each(wfs.double_of if columns[0].is_number else wfs.level_of, columns),
        wfs.row_columns(job)) }})
    GROUP BY place, cell{{ wfs.tally_keys(job) }}
    {%- endset -%}
    {%- do branches.append(branch) -%}
{%- endfor -%}
WITH
{{ wfs.duckdb_source_step(job) }}
{{ wfs.duckdb_fine_counts(job, branches | join('\n    UNION ALL ')) }}
{%- endmacro %}

{% macro places_among(job, columns) %}
    {%- set places = [] -%}
    {%- for column in columns %}{% do places.append(warehouse_fs.place_of(job, column)) %}{% endfor -%}
    {{ return(warehouse_fs.array(places)) }}
{% endmacro %}

{% macro merged_counts_of(job, columns) -%}
{%- set wfs = warehouse_fs -%}
{%- set steps = 2 * job.bins -%}
{%- set rows_per_step = 10 -%}
{%- set shares, edges, buckets = [], [], [] -%}
{%- for half_step in range(2 * steps + 1) %}{% do shares.append(half_step / steps / 2) %}{% endfor -%}
{%- for step in range(1, steps) -%}
    {%- do edges.append('edges%d[place]' % step) -%}
    {%- do buckets.append('%d + (number = edges%d[place])::int' % (2 * step, step)) -%}
{%- endfor -%}
(WITH wfs_numbers AS NOT MATERIALIZED (
    SELECT *, CASE WHEN NOT isnan(cell) THEN cell + 0 END AS number
    FROM ({{ wfs.unpivoted('wfs_source', wfs.each(wfs.double_of, columns), wfs.row_columns(job)) }})
),
-- A value with enough rows to fill a bin would cover two of these quantiles.
wfs_quantiles AS (
    SELECT place, quantile_disc(number, {{ shares }}::double[]) AS quantiles
    FROM wfs_numbers
    GROUP BY place
    HAVING count(number) >= {{ rows_per_step * steps }} AND list_unique(quantiles) = len(quantiles)
),
-- One row, with a list for each quantile. A join would copy all the quantiles to each value.
wfs_edges AS (
    SELECT
        {%- for step in range(1, steps) %}
        list(quantiles[{{ 2 * step + 1 }}] ORDER BY place) AS edges{{ step }}{{ '' if loop.last else ',' }}
        {%- endfor %}
    FROM range(1, {{ columns | length + 1 }}) AS places (place) LEFT JOIN wfs_quantiles USING (place)
)
SELECT {{ wfs.places_among(job, columns) }}[place] AS feature, NULL::varchar AS level, bucket,
    min(number) AS lowest, max(number) AS highest, {{ wfs.tallies(job) }}, 1 AS copies
FROM (
    SELECT *, CASE WHEN edges1[place] IS NULL OR number IS NULL THEN number
        ELSE {{ wfs.search_cuts('number', edges, buckets + [2 * steps]) }} END AS bucket
    FROM wfs_numbers, wfs_edges
)
GROUP BY place, bucket{{ wfs.tally_keys(job) }})
{%- endmacro %}

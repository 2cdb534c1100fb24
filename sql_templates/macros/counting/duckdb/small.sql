{# DuckDB's pass over a table that is known to be small, where planning a GROUP BY per column would cost more
   than running it.

   The cuts must be exact, yet need few of the values. Unless some value holds a bin's worth of rows, each
   cut, and each tail's end, is a quantile or the value before it. So the quantiles stay as they are, and
   the values between two of them merge into one bucket. `merged` lists the columns for which that is worth
   trying. #}

{% macro duckdb_small_query(job, merged) -%}
{%- set wfs = warehouse_fs -%}
{%- set by_value = job.columns | selectattr('is_number') | reject('in', merged) | list -%}
{%- set by_level = job.columns | rejectattr('is_number') | list -%}
{%- set branches = [wfs.merged_counts_of(job, merged)] if merged else [] -%}
{%- for columns in [by_value, by_level] if columns -%}
    {%- do branches.append(wfs.unpivoted_counts(job, columns)) -%}
{%- endfor -%}
WITH
{{ wfs.duckdb_source_step(wfs.revised(job, is_computed=true)) }}
{{ wfs.duckdb_fine_counts(job, branches | join('\n    UNION ALL ')) }}
{%- endmacro %}

{# Columns that are all numbers, or all levels, by value. #}
{% macro unpivoted_counts(job, columns) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set values = wfs.each(wfs.double_of if columns[0].is_number else wfs.level_of, columns) -%}
    SELECT {{ wfs.places_among(job, columns) }}[place] AS feature,
        {%- if columns[0].is_number %}
        NULL::varchar AS level, cell AS bucket, cell AS lowest, cell AS highest,
        {%- else %}
        cell AS level, {{ wfs.no_bucket() }},
        {%- endif %}
        {{ wfs.tallies(job) }}, 1 AS copies
    FROM ({{ wfs.unpivoted('wfs_source', values, wfs.row_columns(job)) }})
    GROUP BY place, cell{{ wfs.tally_keys(job) }}
{%- endmacro %}

{% macro places_among(job, columns) %}
    {%- set places = [] -%}
    {%- for column in columns %}{% do places.append(warehouse_fs.place_of(job, column)) %}{% endfor -%}
    {{ return(warehouse_fs.array(places)) }}
{% endmacro %}

{% macro merged_counts_of(job, columns) -%}
{%- set wfs = warehouse_fs -%}
{%- set steps = 2 * job.bins -%}
{#- Codes need every value, and the count of them here is only an estimate. -#}
{%- set fewest_values = [2 * wfs.most_codes(), 10 * steps] | max -%}
{%- set half_steps, tails, edges, buckets = [], [], [], [] -%}
{%- for half_step in range(2 * steps + 1) %}{% do half_steps.append(half_step / steps / 2) %}{% endfor -%}
{%- for tail in wfs.tails() -%}
    {%- do tails.append(1 / tail.one_in if tail.end == 'lowest' else 1 - 1 / tail.one_in) -%}
{%- endfor -%}
{%- set shares = half_steps + tails -%}
{%- set edge_shares = (half_steps[2:-1:2] + tails) | unique | sort -%}
{#- An edge's own value has an odd bucket, and the values just below it an even one. -#}
{%- for share in edge_shares -%}
    {%- do edges.append('edge%d' % loop.index) -%}
    {%- do buckets.append('%d + (number = edge%d)::int' % (2 * loop.index, loop.index)) -%}
{%- endfor -%}
{%- set doubles = wfs.each(wfs.double_of, columns) -%}
(WITH wfs_quantiles AS (
    SELECT place, quantile_disc(CASE WHEN NOT isnan(cell) THEN cell END, {{ shares }}::double[]) AS quantiles,
        -- A value with enough rows to fill a bin would cover two of the quantiles.
        list_unique(quantiles[:{{ half_steps | length }}]) = {{ half_steps | length }}
            AND approx_count_distinct(cell) > {{ fewest_values }} AS merges
    FROM ({{ wfs.unpivoted('wfs_source', doubles, []) }})
    GROUP BY place
),
wfs_edges AS MATERIALIZED (
    SELECT place, merges
        {%- for share in edge_shares %},
        quantiles[{{ shares.index(share) + 1 }}] AS edge{{ loop.index }}
        {%- endfor %}
    FROM wfs_quantiles
)
SELECT {{ wfs.places_among(job, columns) }}[place] AS feature, NULL::varchar AS level, bucket,
    min(number) AS lowest, max(number) AS highest, {{ wfs.tallies(job) }}, 1 AS copies
FROM (
    SELECT place, number, {{ wfs.row_columns(job) | join(', ') }},
        CASE WHEN merges AND NOT isnan(number)
            THEN {{ wfs.search_cuts('number', edges, buckets + [2 * edges | length + 2]) }}
            ELSE number END AS bucket
    FROM (SELECT *, {{ wfs.by_place(doubles) }} AS number FROM wfs_source, wfs_edges)
)
GROUP BY place, bucket{{ wfs.tally_keys(job) }})
{%- endmacro %}

{# The result of `bins`. #}

{# One statement that lists the bins of a job's table, or else of `counts`, a relation that holds the job's counts.
   A column's levels past its `most_levels` most frequent are pooled as (other). #}
{% macro bins_query(job, counts=none, most_levels=10000) -%}
{%- set quote = warehouse_fs.quote -%}
{%- set mean_weight = 'all_weight / all_rows' -%}
WITH
{%- if counts is none %}
{{ warehouse_fs.count_steps(job) }},
{%- endif %}
-- Rank the levels of each column by their rows.
wfs_sized AS (
    SELECT feature, kind, bin, lower_cut, upper_cut, class, row_count, weight,
        sum(row_count) OVER (PARTITION BY feature, bin) AS bin_rows
    FROM {{ counts or 'wfs_counts' }}
    WHERE kind <> 'other'
),
wfs_ranked AS (
    SELECT feature, kind, lower_cut, upper_cut, class, row_count, weight,
        CASE WHEN dense_rank() OVER (PARTITION BY feature ORDER BY bin_rows DESC, bin NULLS FIRST) > {{ most_levels }}
            AND kind = 'categorical' AND bin IS NOT NULL THEN '(other)' ELSE bin END AS bin
    FROM wfs_sized
),
wfs_pooled AS (
    SELECT feature, kind, bin, class, max(lower_cut) AS lower_cut, max(upper_cut) AS upper_cut,
        sum(row_count) AS row_count, sum(weight) AS weight
    FROM wfs_ranked
    GROUP BY feature, kind, bin, class
),
{{ warehouse_fs.event_steps('wfs_events', 'wfs_pooled', 'weight', job.event) }},
wfs_bins AS (
    SELECT feature, kind, bin, max(lower_cut) AS lower_cut, max(upper_cut) AS upper_cut, sum(row_count) AS row_count,
        sum(CASE WHEN is_event THEN row_count WHEN NOT is_event THEN 0 END) AS events,
        sum(CASE WHEN is_event THEN weight WHEN NOT is_event THEN 0 END) AS event_weight,
        sum(CASE WHEN NOT is_event THEN weight WHEN is_event THEN 0 END) AS other_weight,
        {{ warehouse_fs.sorted_array('class_count') }} AS class_counts
    FROM (
        SELECT *, concat('"', replace(replace(class, {{ warehouse_fs.text('\\') }}, {{ warehouse_fs.text('\\\\') }}), '"', {{ warehouse_fs.text('\\"') }}), '": ', CAST(row_count AS string)) AS class_count
        FROM wfs_events
    ) AS labelled
    GROUP BY feature, kind, bin
),
wfs_beside_totals AS (
    SELECT *,
        sum(event_weight) OVER (PARTITION BY feature) AS all_events,
        sum(other_weight) OVER (PARTITION BY feature) AS all_others,
        sum(event_weight + other_weight) OVER (PARTITION BY feature) AS all_weight,
        sum(row_count) OVER (PARTITION BY feature) AS all_rows
    FROM wfs_bins
)
SELECT feature, bin, lower_cut AS {{ quote('lower') }}, upper_cut AS {{ quote('upper') }},
    CAST(row_count AS bigint) AS {{ quote('rows') }}, CAST(events AS bigint) AS events,
    event_weight / (event_weight + other_weight) AS event_rate,
    CASE WHEN all_events > 0 AND all_others > 0 THEN
        ln({{ warehouse_fs.or_half_a_row('event_weight', mean_weight) }} / all_events)
        - ln({{ warehouse_fs.or_half_a_row('other_weight', mean_weight) }} / all_others)
    END AS woe,
    kind, concat('{', {{ warehouse_fs.joined('class_counts', ', ') }}, '}') AS class_rows
FROM wfs_beside_totals
{{ warehouse_fs.order_by(['feature', 'CASE WHEN bin IS NULL THEN 1 ELSE 0 END', quote('upper') ~ ' NULLS LAST', 'bin']) }}
{%- endmacro %}

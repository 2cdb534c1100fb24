{# Counts as users store them. Those taken under the same cuts add up, so old rows need never be read again. #}

{% macro stored_counts_query(job) -%}
WITH
{{ warehouse_fs.count_steps(job) }}
SELECT {% for segment in job.segments %}{{ segment.alias }} AS {{ warehouse_fs.quote(segment.name) }}, {% endfor -%}
    feature, kind, bin, lower_cut, upper_cut, class, row_count, weight, squares, lowest, highest, key_values
FROM wfs_counts
{%- endmacro %}

{# A stored relation as one row per feature, bin, class and segment of the job. #}
{% macro merged_counts(job, relation) -%}
{%- set segments = [] -%}
{%- for segment in job.segments %}{% do segments.append(warehouse_fs.quote(segment.name)) %}{% endfor -%}
(
        SELECT feature, kind, bin, class, {% for segment in job.segments %}{{ segments[loop.index0] }} AS {{ segment.alias }}, {% endfor -%}
            max(lower_cut) AS lower_cut, max(upper_cut) AS upper_cut, {{ warehouse_fs.merged_amounts() }}
        FROM {{ relation }}
        GROUP BY feature, kind, bin, {{ warehouse_fs.leading(segments) }}class
        HAVING {{ warehouse_fs.require('count(DISTINCT coalesce(upper_cut, ' ~ warehouse_fs.number('inf') ~ ')) = 1',
            'These counts were taken under different cuts, so they do not add up. Pass fixed cuts, and rebuild the counts in full.') }}
    ) AS merged
{%- endmacro %}

{# How counts of the same bin and class add up. #}
{% macro merged_amounts() -%}
    sum(row_count) AS row_count, sum(weight) AS weight, sum(squares) AS squares,
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values
{%- endmacro %}

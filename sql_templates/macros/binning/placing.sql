{# From fine counts to counts, which have a row for each feature, bin, segment and class:

   feature, kind
   bin                    a level; or the position from 1 of an interval; or NULL for missing values
   lower_cut, upper_cut   the interval (lower, upper]. An open end is NULL.
   segment1, ..., class, row_count, weight, squares, lowest, highest, copies   as in the fine counts
   key_values             as in the feature's rule (fitted.sql) #}

{# Steps from a job's table to `wfs_counts`. #}
{% macro count_steps(job) -%}
{%- set wfs = warehouse_fs -%}
{%- if wfs.bins_target(job) -%}
{{ wfs.target_cut_steps(job) }},
{% endif -%}
{{ wfs.fine_steps(job, 'wfs_fine') }},
{{ wfs.merge_steps(job, 'wfs_fine') }}
{%- endmacro %}

{% macro merge_query(job, fine) -%}
WITH
{{ warehouse_fs.merge_steps(job, fine) }}
SELECT * FROM wfs_counts
{%- endmacro %}

{# The columns of the fine counts that `wfs_ruled` passes on, beside the rule's. #}
{% macro ruled_columns(job) %}
    {{ return(['feature', 'kind', 'level', 'lowest', 'highest'] + warehouse_fs.segment_keys(job)
        + ['class', 'row_count', 'weight', 'squares', 'copies']) }}
{% endmacro %}

{# Steps from `fine` to `wfs_counts`. Among numbers, a word counts as missing. #}
{% macro merge_steps(job, fine) -%}
{%- set wfs = warehouse_fs -%}
{%- set segments = wfs.leading(wfs.segment_keys(job)) -%}
{{ wfs.given_steps(job, fine) if job.binning else wfs.fitted_steps(job, fine) }},
wfs_placed AS (
    SELECT feature, {{ segments }}class, row_count, weight, squares, cuts, key_values,
        CASE WHEN kind = 'other' OR (kind = 'temporal' AND is_numeric) THEN kind
            WHEN is_numeric THEN 'numeric' ELSE 'categorical' END AS kind,
        CASE WHEN NOT is_numeric THEN level END AS level,
        CASE WHEN is_numeric THEN coalesce(lowest, highest) END AS lowest,
        CASE WHEN is_numeric THEN highest END AS highest,
        CASE WHEN is_numeric THEN copies ELSE 1 END AS merged,
        CASE WHEN is_numeric THEN 1 ELSE copies END AS copies,
        CASE WHEN is_numeric THEN {{ wfs.bin_position('highest', 'cuts', wfs.most_places(job)) }} END AS place
    FROM wfs_ruled
),
-- One row per feature, bin and class. Numeric bins are numbered from 1 and hold (lower, upper].
wfs_counts AS (
    SELECT feature, kind, coalesce({{ wfs.to_text('place') }}, level) AS bin,
        max(CASE WHEN place > 1 THEN {{ wfs.element('cuts', 'place - 1') }} END) AS lower_cut,
        max(CASE WHEN {{ wfs.element('cuts', 'place') }} < {{ wfs.number('inf') }}
            THEN {{ wfs.element('cuts', 'place') }} END) AS upper_cut,
        {{ segments }}class, CAST(sum(merged * row_count) AS bigint) AS row_count,
        sum(merged * weight) AS weight, sum(merged * squares) AS squares,
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values, copies
    FROM wfs_placed
    GROUP BY feature, kind, place, level, {{ segments }}class, copies
)
{%- endmacro %}

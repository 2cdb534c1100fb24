{# From fine counts to counts, which have a row for each feature, bin, segment and class:

   feature, kind
   bin                    a level, a group of them or a special value; or
                          the position from 1 of an interval; or NULL for missing values
   lower_cut, upper_cut   the interval (lower, upper]. An open end is NULL.
   segment1, ..., class, row_count, weight, squares, lowest, highest, copies   as in the fine counts
   key_values             as in the feature's rule (fitted.sql)
   lowest_800, ...        the weight that lies in each of the feature's `tails`
   is_code                the row is no bin, but one value of a feature that is also tried as levels

   For drift, a bin may be split by `novelty` (novelty.sql), and the period's columns take the last two's
   place. #}

{# Steps from a job's table to `wfs_fine`. #}
{% macro table_steps(job) -%}
{%- set wfs = warehouse_fs -%}
{%- if wfs.bins_target(job) -%}
{{ wfs.target_cut_steps(job) }},
{% endif -%}
{%- if job.period -%}
{{ wfs.period_steps(job) }},
{% endif -%}
{{ wfs.fine_steps(job, 'wfs_fine') }}
{%- endmacro %}

{# Those, and on to `wfs_counts`. #}
{% macro count_steps(job) -%}
{{ warehouse_fs.table_steps(job) }},
{{ warehouse_fs.merge_steps(job, 'wfs_fine') }}
{%- endmacro %}

{% macro merge_query(job, fine) -%}
WITH
{{ warehouse_fs.merge_steps(job, fine) }}
SELECT * FROM wfs_counts
{%- endmacro %}

{# The columns of the fine counts that `wfs_ruled` passes on, beside the rule's. #}
{% macro ruled_columns(job) %}
    {{ return(['feature', 'kind', 'level', 'bucket', 'lowest', 'highest'] + warehouse_fs.segment_keys(job)
        + ['class', 'row_count', 'weight', 'squares', 'copies'] + (['special'] if job.special else [])
        + (['is_baseline', 'period_rank'] if job.period else [])) }}
{% endmacro %}

{# Steps from `fine` to `wfs_counts`. Among numbers, a word has a bin of its own, unless the user called the
   column numeric: it then counts as missing. #}
{% macro merge_steps(job, fine) -%}
{%- set wfs = warehouse_fs -%}
{%- set keys = wfs.segment_keys(job) + ['class'] + (['is_baseline', 'period_rank'] if job.period else []) -%}
{%- set tails = [] if job.period else wfs.tails() -%}
{%- set is_level = 'NOT is_numeric' -%}
{%- if wfs.has_text(job) -%}
    {%- set is_level = '(NOT is_numeric OR (v.kind IS NULL AND v.highest IS NULL%s\n            AND NOT %s))'
        % (' AND special IS NULL' if job.special else '', wfs.is_blank_text('v.level')) -%}
{%- endif -%}
{{ wfs.given_steps(job, fine) if job.binning else wfs.fitted_steps(job, fine) }},
{%- if job.period %}
{{ wfs.novelty_steps(job, 'wfs_views', 'wfs_ruled') }},
{%- else %}
-- A feature that has codes is counted by value as well.
wfs_views AS (
    {{ wfs.unnested('wfs_ruled',
        'CASE WHEN has_codes THEN %s ELSE %s END' % (wfs.array(['false', 'true']), wfs.array(['false'])),
        'is_code', wfs.ruled_columns(job) + ['is_numeric', 'cuts', 'key_values', 'tail_cuts']) }}
),
{%- endif %}
{%- set split = 'novelty' if job.period else 'is_code' %}
wfs_placed AS (
    SELECT feature, {{ keys | join(', ') }}, {{ split }}, row_count, weight, squares, cuts, key_values,
        CASE WHEN kind = 'other' OR (kind = 'temporal' AND is_numeric) THEN kind
            WHEN is_numeric THEN 'numeric' ELSE 'categorical' END AS kind,
        CASE
            {%- if tails %}
            WHEN is_code THEN {{ 'coalesce(special, %s)' % wfs.to_text('bucket') if job.special
                else wfs.to_text('bucket') }}
            {%- endif %}
            {%- if job.special %}
            WHEN special IS NOT NULL AND (is_numeric OR v.level IS NULL) THEN special
            {%- endif %}
            WHEN {{ is_level }}
            THEN coalesce(v.level, {{ wfs.as_level('v.highest', 'float') }}) END AS level,
        CASE WHEN is_numeric THEN coalesce(lowest, v.highest) END AS lowest,
        CASE WHEN is_numeric THEN highest END AS highest,
        CASE WHEN {{ is_level }} THEN 1 ELSE v.copies END AS merged,
        CASE WHEN {{ is_level }} THEN copies ELSE 1 END AS copies,
        {%- for tail in tails %}
        v.highest {{ '<=' if tail.end == 'lowest' else '>' }} {{ wfs.element('tail_cuts', loop.index) }}
            AS is_{{ tail.name }},
        {%- endfor %}
        CASE WHEN is_numeric{{ ' AND NOT is_code' if tails else '' }}
            THEN {{ wfs.bin_position('v.highest', 'cuts', wfs.most_places(job)) }} END AS place
    FROM wfs_views v
),
-- One row per feature, bin and class. Numeric bins are numbered from 1 and hold (lower, upper].
wfs_counts AS {{ wfs.fence() }}(
    SELECT feature, kind, coalesce({{ wfs.to_text('place') }}, level) AS bin,
        max(CASE WHEN place > 1 THEN {{ wfs.element('cuts', 'place - 1') }} END) AS lower_cut,
        max(CASE WHEN {{ wfs.element('cuts', 'place') }} < {{ wfs.number('inf') }}
            THEN {{ wfs.element('cuts', 'place') }} END) AS upper_cut,
        {{ keys | join(', ') }}, {{ split }}, CAST(sum(merged * row_count) AS bigint) AS row_count,
        sum(merged * weight) AS weight, sum(merged * squares) AS squares,
        {%- for tail in tails %}
        sum(CASE WHEN kind <> 'categorical' AND is_{{ tail.name }} THEN p.weight END) AS {{ tail.name }},
        {%- endfor %}
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values, copies
    FROM wfs_placed p
    GROUP BY feature, kind, place, level, {{ keys | join(', ') }}, {{ split }}, copies
)
{%- endmacro %}

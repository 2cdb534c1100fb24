{# The result of `score`. #}

{# The start of a statement that gives a result: its header, and the steps to `wfs_counts`. Those read the
   job's table, or else `counts`, a relation that holds the job's counts. #}
{% macro opening_steps(result, job, counts) -%}
{%- if counts is none -%}
{{ warehouse_fs.header(result, job) }}
WITH
{{ warehouse_fs.enclosed('wfs_counts', warehouse_fs.count_steps(job)) }}
{%- else -%}
WITH
wfs_counts AS (SELECT * FROM {{ counts }})
{%- endif -%}
{%- endmacro %}

{% macro score_measures() %}
    {{ return(['held_out_gain', 'gain', 'gain_ratio', 'split_info', 'target_entropy', 'symmetric_uncertainty',
               'chi_squared', 'iv', 'bins', 'ranking_gain']) }}
{% endmacro %}

{# Steps from `wfs_counts` to `wfs_verdicts`. #}
{% macro score_steps(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set segments = wfs.segment_keys(job) + ['rolled_up'] if job.segments else [] -%}
{%- set keys = ['feature', 'is_code'] + segments -%}
{%- set columns = keys + ['kind', 'bin', 'class', 'row_count', 'weight', 'squares', 'copies']
    + wfs.evidence_inputs() -%}
{%- set saved_woe = job.binning.saved_woe if job.binning else none -%}
{%- if job.segments -%}
{{ wfs.subtotal_step(job) }},
{% endif -%}
{{ wfs.job_event_steps(job, 'wfs_events', 'wfs_subtotals' if job.segments else 'wfs_counts',
    columns | reject('eq', 'is_event') | list, 'copies * weight', among='PARTITION BY feature') }},
{%- if saved_woe %}
{{ wfs.saved_gini_steps('wfs_validated', 'wfs_events', saved_woe, keys, columns) }},
{{ wfs.measure_steps('wfs_validated', keys, ['gini', 'gini_z'], for_verdicts=true) }},
{%- else %}
{{ wfs.measure_steps('wfs_events', keys, for_verdicts=true) }},
{%- endif %}
{{ wfs.strength_steps(segments, job.binning is not none and job.binning.is_supervised) }},
{{ wfs.verdict_steps(segments, saved_woe is not none) }}
{%- endmacro %}

{% macro score_query(job, counts=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set order = ['length(rolled_up) DESC', 'rolled_up'] if job.segments else [] -%}
{{ wfs.opening_steps('score', wfs.revised(job, named_levels=0), counts) }},
{{ wfs.score_steps(job) }}
SELECT
    {%- for segment in job.segments %}
    {%- do order.append(wfs.quote(segment.name) ~ ' NULLS LAST') %}
    {{ segment.alias }} AS {{ wfs.quote(segment.name) }},{{ ' rolled_up,' if loop.last else '' }}
    {%- endfor %}
    feature, kind, verdict, reason,
    {%- for name in wfs.score_measures()[:-1] %}
    CASE WHEN kind <> 'other' THEN {{ name }} END AS {{ name }},
    {%- endfor %}
    row_count AS {{ wfs.quote('rows') }}, missing,
    CASE WHEN kind <> 'other' THEN ranking_gain END AS ranking_gain
FROM wfs_verdicts
{{ wfs.order_by(order + [
    "CASE verdict WHEN 'unsupported' THEN 3 WHEN 'constant' THEN 2 WHEN 'identifier' THEN 1 ELSE 0 END ASC",
    wfs.round_to('ranking_gain', 12) ~ ' DESC', wfs.round_to('gain', 12) ~ ' DESC', 'feature']) }}
{%- endmacro %}

{# Steps that add to `counts` the Gini under the WoE that was saved. A bin that has none counts as 0. #}
{% macro saved_gini_steps(name, counts, saved, keys, columns) -%}
{%- set wfs = warehouse_fs -%}
{%- set rows = [] -%}
{%- for feature, bin, woe in saved.values_by_bin -%}
    {%- do rows.append([wfs.text(feature), wfs.text('' if bin is none else '=' ~ bin), wfs.number(woe)]) -%}
{%- endfor -%}
wfs_saved_woe AS (
    {{ wfs.literal_rows(['saved_feature', 'saved_bin', 'saved_woe'], rows) }}
),
{{ name }}_woe AS (
    SELECT {{ wfs.broadcast('s') }}{{ wfs.listed(columns) }}, coalesce(saved_woe, 0) AS woe
    FROM {{ counts }} c
    LEFT JOIN wfs_saved_woe s
        ON c.feature = s.saved_feature AND CASE WHEN c.bin IS NULL THEN ''
            ELSE concat('=', c.bin) END = s.saved_bin
),
{{ wfs.gini_steps(name, name ~ '_woe', keys, columns, 'lower(class) = lower(%s)' % wfs.text(saved.event)) }}
{%- endmacro %}

{# Each segment and every subtotal. `rolled_up` names the columns that a row sums over, so that a NULL
   segment is not taken for one. #}
{% macro subtotal_step(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set always = ['feature', 'is_code', 'kind', 'bin', 'class', 'copies'] -%}
{%- set names, sets = [], [always] -%}
{%- for segment in job.segments -%}
    {%- do names.append("CASE WHEN grouping(%s) = 1 THEN %s ELSE '' END"
        % (segment.alias, wfs.text(',' ~ segment.name))) -%}
    {%- for chosen in sets | list %}{% do sets.append(chosen + [segment.alias]) %}{% endfor -%}
{%- endfor -%}
-- The CUBE of the counts over the segments.
wfs_subtotals AS (
    SELECT {{ sets[-1] | join(', ') }},
        {{ wfs.to_text('substr(%s, 2)' % names | join('\n            || ')) }} AS rolled_up,
        {%- for tail in wfs.tails() %}
        sum({{ tail.name }}) AS {{ tail.name }},
        {%- endfor %}
        {{ wfs.merged_amounts() }}
    FROM wfs_counts
    GROUP BY {{ wfs.grouping_sets(sets[-1], sets) }}
)
{%- endmacro %}

{# How counts of the same bin and class add up. #}
{% macro merged_amounts() -%}
    sum(row_count) AS row_count, sum(weight) AS weight, sum(squares) AS squares,
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values
{%- endmacro %}

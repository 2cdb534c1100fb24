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

{# The result's last columns, each with the measure that it shows. #}
{% macro ordering_measures(job) %}
    {%- set saved = job.binning.saved if job.binning else none -%}
    {%- set measures = {'gini': 'gini' if warehouse_fs.has_saved_woe(job) else 'own_gini', 'ks': 'ks'} -%}
    {{ return(dict(measures, saved_gini='saved_gini', psi='psi') if saved else measures) }}
{% endmacro %}

{% macro has_saved_woe(job) %}
    {{ return(job.binning is not none and job.binning.saved is not none
        and job.binning.saved.event is not none) }}
{% endmacro %}

{# Steps from `wfs_counts` to `wfs_verdicts`. #}
{% macro score_steps(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set segments = wfs.segment_keys(job) + ['rolled_up'] if job.segments else [] -%}
{%- set keys = ['feature', 'is_code'] + segments -%}
{%- set columns = keys + ['kind', 'bin', 'class', 'row_count', 'weight', 'squares', 'copies']
    + wfs.evidence_inputs() -%}
{%- set saved = job.binning.saved if job.binning else none -%}
{%- if job.segments -%}
{{ wfs.subtotal_step(job) }},
{% endif -%}
{{ wfs.job_event_steps(job, 'wfs_events', 'wfs_subtotals' if job.segments else 'wfs_counts',
    columns | reject('eq', 'is_event') | list, 'copies * weight', among='PARTITION BY feature') }},
{%- if saved %}
{{ wfs.validation_steps('wfs_validated', 'wfs_events', saved, keys, columns) }},
{{ wfs.measure_steps('wfs_validated', keys, wfs.validation_columns(), for_verdicts=true,
    order='woe' if saved.event is not none else none) }},
{%- else %}
{{ wfs.measure_steps('wfs_events', keys, for_verdicts=true) }},
{%- endif %}
{{ wfs.strength_steps(segments, job.binning is not none and job.binning.is_supervised) }},
{{ wfs.verdict_steps(job, segments) }}
{%- endmacro %}

{% macro score_query(job, counts=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set order = ['length(rolled_up) DESC', 'rolled_up'] if job.segments else [] -%}
{%- set edited = job.binning.saved.edited if job.binning and job.binning.saved else [] -%}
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
    {%- for name, value in wfs.ordering_measures(job).items() %},
    CASE WHEN kind <> 'other'{{ ' AND NOT ' ~ wfs.is_among('feature', edited) if edited else '' }}
        THEN {{ 'abs(%s)' % wfs.round_to(value, 12) if name == 'psi' else value }} END AS {{ name }}
    {%- endfor %}
FROM wfs_verdicts
{{ wfs.order_by(order + [
    "CASE verdict WHEN 'unsupported' THEN 3 WHEN 'constant' THEN 2 WHEN 'identifier' THEN 1 ELSE 0 END ASC",
    wfs.round_to('ranking_gain', 12) ~ ' DESC', wfs.round_to('gain', 12) ~ ' DESC', 'feature']) }}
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

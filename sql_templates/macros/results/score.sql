{# The result of `score`. #}

{# The start of a statement that gives a result: its header, and the steps to `wfs_counts`. Those read the
   job's table, or else `counts`, a relation that holds the job's counts. #}
{% macro opening_steps(result, job, counts) -%}
{%- if counts is none -%}
{{ warehouse_fs.header(result, job) }}
WITH
{{ warehouse_fs.count_steps(job) }}
{%- else -%}
WITH
wfs_counts AS (SELECT * FROM {{ counts }})
{%- endif -%}
{%- endmacro %}

{% macro score_query(job, counts=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set measures = ['held_out_gain', 'gain', 'gain_ratio', 'split_info', 'target_entropy',
                    'symmetric_uncertainty', 'chi_squared', 'iv', 'bins'] -%}
{%- set order = ['length(rolled_up) DESC', 'rolled_up'] if job.segments else [] -%}
{{ wfs.opening_steps('score', wfs.revised(job, named_levels=0), counts) }},
{%- if job.segments %}
{{ wfs.subtotal_step(job) }},
{{ wfs.measure_steps('wfs_subtotals', ['feature', 'rolled_up'] + wfs.segment_keys(job), job.event) }},
{%- else %}
{{ wfs.measure_steps('wfs_counts', ['feature'], job.event) }},
{%- endif %}
{{ wfs.verdict_steps(job.binning is not none and job.binning.is_supervised) }}
SELECT
    {%- for segment in job.segments %}
    {%- do order.append(wfs.quote(segment.name) ~ ' NULLS LAST') %}
    {{ segment.alias }} AS {{ wfs.quote(segment.name) }},{{ ' rolled_up,' if loop.last else '' }}
    {%- endfor %}
    feature, kind, verdict, reason,
    {%- for name in measures %}
    CASE WHEN kind <> 'other' THEN {{ name }} END AS {{ name }},
    {%- endfor %}
    row_count AS {{ wfs.quote('rows') }}, missing
FROM wfs_verdicts
WHERE {{ wfs.require('classes <= %d' % wfs.most_classes(),
    'The target has too many classes. If it holds amounts, call it numeric.') }}
{{ wfs.order_by(order + [
    "CASE verdict WHEN 'unsupported' THEN 3 WHEN 'constant' THEN 2 WHEN 'identifier' THEN 1 ELSE 0 END ASC",
    'round(held_out_gain, 12) DESC', 'round(gain, 12) DESC', 'feature']) }}
{%- endmacro %}

{# Each segment and every subtotal. `rolled_up` names the columns that a row sums over, so that a NULL
   segment is not taken for one. #}
{% macro subtotal_step(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set always = ['feature', 'kind', 'bin', 'class', 'copies'] -%}
{%- set names, sets = [], [always] -%}
{%- for segment in job.segments -%}
    {%- do names.append('CASE WHEN grouping(%s) = 1 THEN %s END' % (segment.alias, wfs.text(segment.name))) -%}
    {%- for chosen in sets | list %}{% do sets.append(chosen + [segment.alias]) %}{% endfor -%}
{%- endfor -%}
-- The CUBE of the counts over the segments.
wfs_subtotals AS (
    SELECT {{ sets[-1] | join(', ') }},
        concat_ws(',', {{ wfs.listed(names) }}) AS rolled_up,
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

{# The result of `score`. #}

{# One statement that scores a job's table, or else `counts`, a relation that holds the job's counts. #}
{% macro score_query(job, counts=none) -%}
{%- set keys = ['feature'] + job.segment_keys -%}
WITH
{%- if counts is none %}
{{ warehouse_fs.count_steps(job) }},
{%- endif %}
{%- if job.segments %}
{%- set keys = keys + ['rolled_up'] %}
{{ warehouse_fs.subtotal_step(job, counts or 'wfs_counts') }},
{%- endif %}
{{ warehouse_fs.measure_steps('wfs_subtotals' if job.segments else counts or 'wfs_counts', keys, job.event,
    'copies' if job.anonymous and not job.segments else '1') }},
{{ warehouse_fs.verdict_steps(job.supervised) }}
SELECT
    {%- for segment in job.segments %}
    {{ segment.alias }} AS {{ warehouse_fs.quote(segment.name) }},
    {%- endfor %}
    {%- if job.segments %}
    rolled_up,
    {%- endif %}
    feature, kind, verdict, reason,
    {%- for name in ['held_out_gain', 'gain', 'gain_ratio', 'split_info', 'target_entropy', 'symmetric_uncertainty', 'chi_squared', 'iv', 'bins'] %}
    CASE WHEN kind <> 'other' THEN {{ name }} END AS {{ name }},
    {%- endfor %}
    row_count AS {{ warehouse_fs.quote('rows') }}, missing
FROM wfs_verdicts
WHERE {{ warehouse_fs.require('classes <= ' ~ warehouse_fs.most_classes(), 'The target has too many classes. If it holds amounts, call it numeric.') }}
{%- set order = ['length(rolled_up) DESC', 'rolled_up'] if job.segments else [] %}
{%- for segment in job.segments %}{% do order.append(warehouse_fs.quote(segment.name) ~ ' NULLS LAST') %}{% endfor %}
{{ warehouse_fs.order_by(order + [
    "CASE verdict WHEN 'unsupported' THEN 3 WHEN 'constant' THEN 2 WHEN 'identifier' THEN 1 ELSE 0 END ASC",
    'round(held_out_gain, 12) DESC', 'round(gain, 12) DESC', 'feature']) }}
{%- endmacro %}

{# Each segment and every subtotal. `rolled_up` names the columns that a row sums over, so a NULL segment is not taken for one. #}
{% macro subtotal_step(job, counts) -%}
{%- set segments = job.segment_keys | join(', ') -%}
{%- set names = [] -%}
{%- for segment in job.segments -%}
    {%- do names.append('CASE WHEN grouping(' ~ segment.alias ~ ') = 1 THEN ' ~ warehouse_fs.text(segment.name) ~ ' END') -%}
{%- endfor -%}
-- The CUBE of the counts over the segments.
wfs_subtotals AS (
    SELECT feature, kind, bin, class, {{ segments }}, concat_ws(',', {{ names | join(', ') }}) AS rolled_up,
        {{ warehouse_fs.merged_amounts() }}
    FROM {{ counts }}
    GROUP BY {{ warehouse_fs.spell('', 'feature, kind, bin, class, ' ~ segments ~ ' ') }}GROUPING SETS (
        {%- for mask in range(2 ** job.segments | length) %}
        (feature, kind, bin, class{% for key in job.segment_keys %}{{ ', ' ~ key if mask // 2 ** loop.index0 % 2 }}{% endfor %}){{ ',' if not loop.last }}
        {%- endfor %}
    )
)
{%- endmacro %}

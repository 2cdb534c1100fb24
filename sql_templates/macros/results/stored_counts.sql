{# Counts as users store them. Those taken under the same cuts add up, so old rows need never be read
   again. #}

{% macro stored_counts_query(job) -%}
{%- set stored = ['feature', 'kind', 'bin', 'lower_cut', 'upper_cut', 'class', 'row_count', 'weight',
    'squares', 'lowest', 'highest', 'key_values'] -%}
{%- for segment in job.segments if segment.name | lower in stored -%}
    {{ exceptions.raise_compiler_error('The counts have a column %r of their own. ' % segment.name
        ~ 'Give yours another name, in a query or in the model before.') }}
{%- endfor -%}
{{ warehouse_fs.opening_steps('counts', job, none) }}
SELECT
    {%- for segment in job.segments %}
    {{ segment.alias }} AS {{ warehouse_fs.quote(segment.name) }},
    {%- endfor %}
    {{ stored | join(', ') }}
FROM wfs_counts
WHERE NOT is_code
{%- endmacro %}

{# A stored relation as one row per feature, bin, class and segment of the job. #}
{% macro merged_counts(job, relation) -%}
{%- set wfs = warehouse_fs -%}
{%- set segments = wfs.each(wfs.quote, job.segments | map(attribute='name')) -%}
(
    SELECT feature, kind, bin, class, 1 AS copies, false AS is_code,
        {%- for tail in wfs.tails() %}
        {{ wfs.number(none) }} AS {{ tail.name }},
        {%- endfor %}
        {%- for segment in job.segments %}
        {{ segments[loop.index0] }} AS {{ segment.alias }},
        {%- endfor %}
        max(lower_cut) AS lower_cut, max(upper_cut) AS upper_cut,
        {{ wfs.merged_amounts() }}
    FROM (SELECT * FROM {{ relation }}) AS stored
    GROUP BY feature, kind, bin, {{ wfs.leading(segments) }}class
    HAVING {{ wfs.require('count(DISTINCT coalesce(stored.upper_cut, %s)) = 1' % wfs.number('inf'),
        'These counts were taken under different cuts, so they do not add up. '
        ~ 'Pass fixed cuts, and rebuild the counts in full.') }}
) AS merged
{%- endmacro %}

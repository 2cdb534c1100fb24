{# For drift: values that the baseline's bins would hide among others. #}

{# Steps to `name`: the rows of `ruled`, each with its `novelty`. That is NULL, or else names a part of its
   bin that drift compares apart: a value that grew heavy in some period, or the values beyond one end of
   the baseline's range, if some period has far more of those than a fresh sample would bring. #}
{% macro novelty_steps(job, name, ruled) -%}
{%- set wfs = warehouse_fs -%}
{%- set heavy_share, growth = wfs.number(0.05), wfs.number(5) -%}
{%- set outside_share, fewest_rows, one = wfs.number(0.02), wfs.number(10), wfs.number(1) -%}
{#- A fresh sample passes the end of a range by this many times the usual once in e to that power. -#}
{%- set unlikely = wfs.number(8) -%}
{%- set kept = wfs.listed(wfs.ruled_columns(job) + ['is_numeric', 'cuts', 'key_values']) -%}
{%- set feature, value = 'PARTITION BY feature', 'PARTITION BY feature, bucket' -%}
{%- set baseline_rows = 'sum(CASE WHEN is_baseline THEN copies * row_count ELSE 0 END)' -%}
{{ name }}_sides AS (
    SELECT {{ kept }},
        CASE WHEN bucket < min(CASE WHEN is_baseline THEN bucket END) OVER ({{ feature }}) THEN 'below'
            WHEN bucket > max(CASE WHEN is_baseline THEN bucket END) OVER ({{ feature }})
                THEN 'above' END AS side,
        {{ wfs.to_double('sum(copies * row_count) OVER (%s, segment1)' % feature) }} AS period_rows,
        {{ wfs.to_double(baseline_rows ~ ' OVER (%s)' % feature) }} AS baseline_rows,
        {{ wfs.to_double('sum(row_count) OVER (%s, segment1)' % value) }} AS value_rows,
        {{ wfs.to_double(baseline_rows ~ ' OVER (%s)' % value) }} AS value_baseline_rows
    FROM {{ ruled }}
),
{{ name }}_flags AS (
    SELECT {{ kept }}, side,
        CASE WHEN value_rows >= greatest({{ heavy_share }} * period_rows, {{ fewest_rows }})
            AND value_rows * baseline_rows > {{ growth }} * (value_baseline_rows + {{ one }}) * period_rows
                THEN 1 END AS grew,
        CASE WHEN sum({{ wfs.to_double('row_count') }}) OVER ({{ feature }}, segment1, side)
            >= greatest({{ outside_share }} * period_rows,
                {{ fewest_rows }} + {{ unlikely }} * period_rows / (baseline_rows + {{ one }}))
                    THEN 1 END AS overflowed
    FROM {{ name }}_sides
),
{{ name }} AS (
    SELECT {{ kept }},
        CASE WHEN NOT is_numeric OR bucket IS NULL THEN NULL
            WHEN side IS NOT NULL AND count(overflowed) OVER ({{ feature }}, side) > 0 THEN side
            WHEN count(grew) OVER ({{ value }}) > 0 THEN {{ wfs.to_text('bucket') }} END AS novelty
    FROM {{ name }}_flags
)
{%- endmacro %}

{# The portable way to count columns of integers: by value, in one pass, since most have few values.

   Those of a large table are then thinned. Each block of values that round alike is cut into slices of equal
   rows, and the values within a slice merge. Blocks are thinned side by side, so a key does not land on one
   worker. A value that reaches from one slice into another stays alone. #}

{% macro integer_steps(job, name, source) -%}
{%- set wfs = warehouse_fs -%}
{%- set keys = wfs.leading(wfs.segment_keys(job)) ~ 'class' -%}
{%- set amounts = wfs.summed_amounts(job) | join(', ') -%}
{%- set block_bits, slices = 7, 4 * wfs.fineness(job) -%}
{%- set block, value = 'PARTITION BY feature, block', 'PARTITION BY feature, block, cell' -%}
{%- set number, keeps_values = wfs.to_double('cell'), wfs.long_levels(job) -%}
-- One cell for each row and column of integers.
{{ name }}_cells AS (
    {{ wfs.cells(job, source, job.columns | map(attribute='alias') | list) }}
),
{{ name }}_values AS (
    SELECT feature, cell, {{ keys }}, {{ wfs.sum_rows(job) }},
        {{ wfs.rounded(number, block_bits) }} AS block
    FROM {{ name }}_cells
    GROUP BY feature, cell, {{ keys }}
),
{{ name }}_running AS (
    SELECT feature, cell, block, {{ keys }}, {{ amounts }}, {{ 'feature' if job.long else 1 }} AS size_key,
        sum(row_count) OVER ({{ value }}) AS value_rows,
        row_number() OVER ({{ value }} ORDER BY class) AS count_number,
        sum(row_count) OVER ({{ block }} ORDER BY cell) AS running,
        sum(row_count) OVER ({{ block }}) AS block_rows,
        dense_rank() OVER ({{ block }} ORDER BY cell) + dense_rank() OVER ({{ block }} ORDER BY cell DESC) - 1
            AS block_values
    FROM {{ name }}_values
),
{{ name }}_sizes AS (
    SELECT {{ 'feature' if job.long else 1 }} AS size_key, count(*) AS all_rows FROM (
    {{ wfs.source_rows(wfs.revised(job, columns=[])) }}
    ) AS counted{{ ' GROUP BY feature' if job.long else '' }}
),
-- A slice's bucket lies just above its block's number, and so in order among all the others.
{{ name }}_sliced AS (
    SELECT {{ wfs.broadcast('s') }}feature, {{ keys }}, {{ amounts }}, {{ number }} AS number,
        CASE WHEN abs({{ number }}) > {{ wfs.largest_exact() }} AND block_values <= {{ wfs.most_codes() }}
            THEN {{ wfs.to_text('cell') }} END AS level,
        CASE WHEN count_number = 1 THEN cell END AS distinct_value,
        CASE WHEN all_rows > {{ wfs.exact_rows() }}
            AND block_values > {{ wfs.most_codes() }}{{ ' AND NOT ' ~ keeps_values if keeps_values else '' }}
            THEN block + abs(block) * {{ wfs.number(2 ** -(block_bits + 3) / slices) }} * (
                floor({{ wfs.number(slices) }} * (running - value_rows) / block_rows)
                + floor({{ wfs.number(slices) }} * running / block_rows))
            ELSE {{ number }} END AS bucket
    FROM {{ name }}_running r
    JOIN {{ name }}_sizes s ON r.size_key = s.size_key
),
{{ name }}_counts AS (
    SELECT feature, level, bucket, {{ keys }}, min(number) AS lowest, max(number) AS highest,
        {% for amount in wfs.summed_amounts(job) %}sum({{ amount }}) AS {{ amount }}, {% endfor -%}
        count(distinct_value) AS distinct_values
    FROM {{ name }}_sliced
    GROUP BY feature, level, bucket, {{ keys }}
),
{{ name }} AS (
    {{ wfs.as_fine_counts(job, name ~ '_counts', level='level', bucket='bucket',
        lowest='lowest', highest='highest',
        distinct_values=wfs.to_bigint('sum(distinct_values) OVER (PARTITION BY f.feature)')) }}
)
{%- endmacro %}

{# The portable way to count columns of doubles: two looks, then the count.

   The first look rounds each number to a few significant bits, which needs no knowledge of the column.
   Buckets that prove too coarse are split evenly, and the second look counts their parts. The count then
   keeps the exact values of any part that is still too coarse. Where the first look settles every column,
   the second has nothing to join, and an engine that adapts its plan skips it. #}

{% macro double_steps(job, name, source) -%}
{%- set wfs = warehouse_fs -%}
{#- The looks need no class, so they need not wait for the target's cuts. -#}
{%- set seen = name ~ ('_seen' if wfs.bins_target(job) else '_cells') -%}
{%- if wfs.bins_target(job) -%}
{{ name }}_rows AS (
    {{ wfs.source_rows(job) }}
),
{{ wfs.rounded_cells_steps(job, seen, name ~ '_rows') }},
{% endif -%}
{{ wfs.rounded_cells_steps(job, name ~ '_cells', source) }},
{{ wfs.first_look_steps(job, name ~ '_splits', seen) }},
{{ wfs.second_look_steps(job, name ~ '_parts', seen, name ~ '_splits') }},
-- The count.
{{ name }}_bucketed AS (
    SELECT {{ wfs.broadcast('s') }}c.feature, {{ wfs.row_columns(job) | join(', ') }},
        number, s.distinct_values,
        CASE WHEN s.shift IS NULL THEN c.rounded
            WHEN {{ wfs.contains('s.exact_parts', wfs.part_of_bucket()) }} THEN number
            ELSE {{ wfs.part_of_bucket() }} END AS bucket
    FROM {{ name }}_cells c
    LEFT JOIN {{ name }}_parts s ON {{ wfs.agree('c', 's', ['feature', 'rounded']) }}
),
{{ wfs.bucket_count_steps(job, name, name ~ '_bucketed',
    distinct_values=wfs.to_bigint('max(distinct_values)')) }}
{%- endmacro %}

{# Steps to the buckets that need a second look, each with its `shift`. #}
{% macro first_look_steps(job, name, cells) -%}
{%- set wfs = warehouse_fs -%}
{%- set period = ', segment1' if job.period else '' -%}
-- The first look.
{{ name }}_counts AS (
    SELECT feature, max(rounded) AS bucket{{ period }},
        {{ wfs.cleaned('min(number)') }} AS lowest,
        {{ wfs.cleaned('max(number)') }} AS highest,
        count(*) AS stored_rows, {{ wfs.count_rows(job) }} AS row_count
    FROM {{ cells }}
    GROUP BY feature, {{ wfs.grouping_key('rounded') }}{{ period }}
),
{{ wfs.judged_steps(job, name ~ '_judged', name ~ '_counts', stored_rows='stored_rows') }},
{{ name }} AS {{ wfs.fence() }}(
    SELECT feature, bucket AS rounded, lowest AS bottom, highest AS top, may_be_key,
        {{ wfs.splitting_shift(job) }} AS shift
    FROM {{ name }}_judged
    WHERE highest IS NOT NULL AND (may_be_key OR {{ wfs.needs_split() }})
)
{%- endmacro %}

{# Of a row of `judged_steps`. A small table needs every value. #}
{% macro needs_split() -%}
    (is_coarse OR (is_range AND all_rows <= {{ warehouse_fs.exact_rows() }}))
{%- endmacro %}

{# The shift that splits such a bucket evenly. One of NULL leaves it whole, and one of 0 keeps every value,
   as is also needed where the bucket is only a few doubles wide. #}
{% macro splitting_shift(job) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set parts, narrowest = 4 * wfs.fineness(job), wfs.number(1e-12) -%}
    CASE WHEN NOT {{ wfs.needs_split() }} THEN NULL
            WHEN all_rows <= {{ wfs.exact_rows() }}
                OR highest - lowest <= (abs(highest) + {{ narrowest }}) * {{ narrowest }}
                THEN {{ wfs.number(0) }}
            ELSE {{ wfs.shift_for('(highest - lowest) / %d' % parts) }} END
{%- endmacro %}

{# The part of its bucket that a `number` is in, given the bucket's split `s`. It stays within the bucket's
   values, so that it cannot meet a neighbour's. #}
{% macro part_of_bucket() -%}
    least(greatest(number + s.shift - s.shift, s.bottom), s.top)
{%- endmacro %}

{# Steps to the same splits, with the `exact_parts` of each. A column that may be a key is counted by value
   here, which gives its `distinct_values`. #}
{% macro second_look_steps(job, name, cells, splits) -%}
{%- set wfs = warehouse_fs -%}
{%- set period = ', segment1' if job.period else '' -%}
{%- set split = ['rounded', 'bottom', 'top', 'shift'] -%}
{%- set extra = {'key_values': 'count(key_value)', 'key_fractions': 'count(fraction)'} -%}
{%- for column in split %}{% do extra.update({column: 'max(%s)' % column}) %}{% endfor -%}
-- The second look.
{{ name }}_cells AS (
    SELECT {{ wfs.broadcast('s') }}c.feature, s.rounded AS rounded, s.{{ split[1:] | join(', s.') }},
        {{ wfs.row_columns(job) | join(', ') }},
        number, CASE WHEN s.may_be_key THEN number END AS key_value,
        CASE WHEN s.shift IS NULL THEN c.rounded ELSE {{ wfs.part_of_bucket() }} END AS bucket
    FROM {{ cells }} c
    JOIN {{ splits }} s ON {{ wfs.agree('c', 's', ['feature', 'rounded']) }}
),
{{ name }}_counts AS (
    SELECT feature, max(bucket) AS bucket{{ period }}, min(number) AS lowest, max(number) AS highest,
        {{ wfs.count_rows(job) }} AS row_count, key_value,
        {% for column in split %}max({{ column }}) AS {{ column }},{{ '' if loop.last else ' ' }}{% endfor %}
        CASE WHEN NOT ({{ wfs.is_whole('max(number)') }}) THEN 1 END AS fraction
    FROM {{ name }}_cells c
    GROUP BY feature, {{ wfs.grouping_key('c.bucket') }}{{ period }}, key_value
),
{{ wfs.judged_steps(job, name ~ '_judged', name ~ '_counts', extra) }},
{{ name }}_all AS (
    SELECT feature, {{ split | join(', ') }}, CASE WHEN is_coarse THEN bucket END AS exact_part,
        CASE WHEN key_values > 0 AND sum(key_fractions) OVER (PARTITION BY feature) = 0
            THEN sum(key_values) OVER (PARTITION BY feature) END AS distinct_values
    FROM {{ name }}_judged
),
{{ name }} AS {{ wfs.fence() }}(
    SELECT feature, {{ split | join(', ') }}, max(distinct_values) AS distinct_values,
        {{ wfs.sorted_array('exact_part') }} AS exact_parts
    FROM {{ name }}_all
    GROUP BY feature, {{ split | join(', ') }}
)
{%- endmacro %}

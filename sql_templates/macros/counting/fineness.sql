{# How fine an engine's buckets must be, and which columns need their distinct values counted. #}

{# A bucket of several values may hold one in this many rows. A cut is then off by under 1 % of the rows,
   and a value that fills a bin has its bucket to itself. #}
{% macro fineness(job) %}
    {%- set buckets_per_bin, usual_bins = 7, 10 -%}
    {{ return(buckets_per_bin * [job.bins, usual_bins] | max) }}
{% endmacro %}

{# A double rounded to its first `bits` significant bits, by Veltkamp's splitting. That never reorders two
   values, but overflows near infinity. #}
{% macro rounded(double, bits) %}
    {{ return(warehouse_fs.split_by(double, warehouse_fs.number(2 ** (53 - bits) + 1))) }}
{% endmacro %}

{% macro split_by(double, factor) -%}
    {{ double }} * {{ factor }}
                - ({{ double }} * {{ factor }} - {{ double }})
{%- endmacro %}

{# The number whose sum with any much smaller one is rounded to steps of about `step`. #}
{% macro shift_for(step) -%}
    {{ warehouse_fs.number(1.5 * 2 ** 52) }} * pow(2, round({{ warehouse_fs.log2(step) }}))
{%- endmacro %}

{# Steps from `counts` to `name`, which has a row for each feature and bucket, with:

   is_range    the bucket may hold several values
   is_coarse   it must be split: it holds many rows, or its column has few buckets
   may_be_key  the column holds whole numbers that span about as many values as it has rows, or is vast
   is_vast     the column holds numbers so large that doubles may have merged some
   all_rows    the column's `stored_rows`, less those of special values

   `counts` has feature, bucket, lowest, highest, row_count and, for drift, the period. `extra` gives
   further columns as aggregates. #}
{% macro judged_steps(job, name, counts, extra={}, stored_rows='row_count') -%}
{%- set wfs = warehouse_fs -%}
{%- set fineness = wfs.fineness(job) -%}
{%- set column = 'OVER (PARTITION BY feature)' -%}
{%- set kept = (['feature', 'bucket', 'lowest', 'highest', 'is_range'] + extra | list) | join(', ') -%}

{{ name }}_buckets AS (
    SELECT {{ wfs.broadcast('p') if job.period else '' }}feature, bucket, min(lowest) AS lowest,
        max(highest) AS highest,
        coalesce(min(c.lowest) < max(c.highest), max(c.highest) IS NOT NULL) AS is_range,
        {%- for alias, aggregate in extra.items() %}
        {{ aggregate }} AS {{ alias }},
        {%- endfor %}
        sum(c.{{ stored_rows }}) AS stored_rows,
        sum(CASE WHEN c.highest IS NOT NULL{{ ' AND is_baseline' if job.period else '' }}
            THEN {{ wfs.to_double('c.row_count') }} END) AS row_count
    FROM {{ counts }} c
    {%- if job.period %}
    {{ wfs.join_periods(job) }}
    {%- endif %}
    {%- if job.special %}
    WHERE NOT {{ wfs.is_stand_in(job, 'c.highest') }}
    {%- endif %}
    GROUP BY feature, bucket
),
{{ name }}_columns AS (
    SELECT {{ kept }}, row_count,
        sum(stored_rows) {{ column }} AS all_rows,
        sum(row_count) {{ column }} AS present,
        count(row_count) {{ column }} AS buckets,
        max(highest) {{ column }} - min(coalesce(lowest, highest)) {{ column }} AS span,
        max(abs(highest)) {{ column }} AS magnitude,
        count(CASE WHEN is_range THEN 1 END) {{ column }} AS ranges,
        count(CASE WHEN NOT ({{ wfs.is_whole('highest') }}) THEN 1 END) {{ column }} AS fractions
    FROM {{ name }}_buckets
),
{{ name }} AS (
    SELECT {{ kept }}, all_rows,
        magnitude > {{ wfs.largest_exact() }} AS is_vast,
        is_range AND row_count IS NOT NULL
            AND (row_count * {{ fineness }} > present OR buckets < {{ fineness }}) AS is_coarse,
        {{ wfs.may_be_key(job) }} AS may_be_key
    FROM {{ name }}_columns
)
{%- endmacro %}

{# Where each bucket is one value, the values are counted already, unless doubles have merged some. #}
{% macro may_be_key(job) -%}
    coalesce(fractions = 0 AND (magnitude > {{ warehouse_fs.largest_exact() }}
        {%- if not job.period %}
            OR (ranges > 0 AND span BETWEEN present * 0.5 AND present * 2)
        {%- endif %}), false)
{%- endmacro %}

{# The least that a span of doubles can have been before its ends were rounded. #}
{% macro sure_span(span, magnitude) -%}
    {{ span }} - {{ magnitude }} * {{ warehouse_fs.number(2 ** -52) }}
{%- endmacro %}

{# Whole numbers that count rows off, as a key does and an amount does not. #}
{% macro is_counter(distinct_values, rows, span) -%}
    ({{ distinct_values }} >= 3 AND {{ distinct_values }} * 10 >= {{ rows }} * 9
            AND {{ span }} <= {{ distinct_values }} * 2)
{%- endmacro %}

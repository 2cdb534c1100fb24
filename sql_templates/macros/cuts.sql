{# Numbers to bins: the one rule for cut points, on every engine. #}

{# Steps from `values` to `name`, which has one row per feature.

   `values` has a row per feature and number: feature, number, row_count, and
     spellings  how many distinct values became this double
     words      how many distinct values were text that is no number (the number is then NULL)
     share      the share of the table's rows that was looked at
   A feature with no more than `few` values gets a bin for each. #}
{% macro cut_steps(name, values, bins, few=none) -%}
{%- set few = few or bins -%}
{%- set in_order = 'OVER (PARTITION BY feature ORDER BY number ASC NULLS FIRST' -%}
{%- set is_light = 'number IS NOT NULL AND row_count * ' ~ bins ~ ' < present' -%}
{%- set ends_run = 'coalesce(next_rows * ' ~ bins ~ ' >= present, true)' -%}
{%- set light_rows = 'CASE WHEN ' ~ is_light ~ ' THEN row_count ELSE 0 END' -%}
-- Each number beside the next, and the totals of its column.
{{ name }}_neighbours AS (
    SELECT feature, number, row_count, spellings, words, share,
        lead(row_count) {{ in_order }}) AS next_rows,
        sum(CASE WHEN number IS NOT NULL THEN row_count END) {{ in_order }} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS present
    FROM {{ values }}
),
-- A value with enough rows to fill a bin takes one. The light values share the bins that are left.
{{ name }}_running AS (
    SELECT feature, number, row_count, spellings, words, share, next_rows, present,
        sum({{ light_rows }})
            {{ in_order }} ROWS UNBOUNDED PRECEDING) AS running,
        sum({{ light_rows }})
            {{ in_order }} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS light,
        sum(CASE WHEN number IS NULL THEN 0 WHEN {{ is_light }} AND NOT {{ ends_run }} THEN 0 ELSE 1 END)
            {{ in_order }} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS taken,
        count(number)
            {{ in_order }} ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS value_count
    FROM {{ name }}_neighbours
),
-- Each bin is cut at its largest value. The last bin is open.
{{ name }}_marked AS (
    SELECT feature, number, row_count, spellings, words, share, value_count,
        CASE
            WHEN number IS NULL THEN NULL
            WHEN next_rows IS NULL THEN {{ warehouse_fs.number('inf') }}
            WHEN value_count <= {{ few }} OR NOT ({{ is_light }}) OR {{ ends_run }} THEN number
            WHEN floor((2 * running - row_count) * greatest({{ bins }} + 1 - taken, 1) / (2 * light))
               < floor((2 * running + next_rows) * greatest({{ bins }} + 1 - taken, 1) / (2 * light)) THEN number
        END AS cut
    FROM {{ name }}_running
),
{{ name }} AS (
    SELECT feature, {{ warehouse_fs.sorted_array('cut') }} AS cuts,
        max(value_count) AS value_count, max(number) AS top, min(share) AS share,
        sum(words) = 0 AND max(value_count) > 0 AS all_numbers,
        min(CASE WHEN NOT ({{ warehouse_fs.is_whole('number') }}) THEN 0 ELSE 1 END) = 1 AS all_whole,
        sum(CASE WHEN number IS NOT NULL THEN row_count END) AS present,
        sum(CASE WHEN number IS NOT NULL THEN spellings END) AS distinct_values,
        max(number) - min(number) AS span
    FROM {{ name }}_marked
    GROUP BY feature
)
{%- endmacro %}

{# The position, from 1, of the bin that holds `value`, or NULL. `cuts` is an array that ends with infinity, and has at most `most` items.
   The first `usual` positions are searched by halves, since a column seldom has more. #}
{% macro bin_position(value, cuts, most) -%}
    {%- set usual = (most + 1) // 2 -%}
    CASE WHEN {{ value }} > {{ warehouse_fs.element_or_null(cuts, usual) }} THEN {{ warehouse_fs.search_cuts(value, cuts, usual + 1, most) }}
            WHEN {{ value }} IS NOT NULL THEN {{ warehouse_fs.search_cuts(value, cuts, 1, usual) }} END
{%- endmacro %}

{% macro search_cuts(value, cuts, first, last) %}
    {%- if first >= last %}{{ return(first | string) }}{% endif -%}
    {%- set middle = (first + last) // 2 -%}
    {{ return('CASE WHEN ' ~ value ~ ' > ' ~ warehouse_fs.element_or_null(cuts, middle) ~ ' THEN ' ~ warehouse_fs.search_cuts(value, cuts, middle + 1, last)
        ~ ' ELSE ' ~ warehouse_fs.search_cuts(value, cuts, first, middle) ~ ' END') }}
{% endmacro %}

{# The same for a list of cut points (numbers, or SQL), as a balanced tree of comparisons. Bins are numbered unless given `labels` (SQL). #}
{% macro frozen_position(value, cuts, labels=none) %}
    {%- set labels = labels or range(1, cuts | length + 2) | list -%}
    {%- if not cuts %}{{ return(labels[0] | string) }}{% endif -%}
    {%- set middle = (cuts | length) // 2 -%}
    {{ return('CASE WHEN ' ~ value ~ ' <= ' ~ (cuts[middle] if cuts[middle] is string else warehouse_fs.number(cuts[middle]))
        ~ ' THEN ' ~ warehouse_fs.frozen_position(value, cuts[:middle], labels[:middle + 1])
        ~ ' ELSE ' ~ warehouse_fs.frozen_position(value, cuts[middle + 1:], labels[middle + 1:]) ~ ' END') }}
{% endmacro %}

{# The same for a column's value, which has no bin if it is missing. #}
{% macro frozen_bin(value, type, cuts, labels=none) %}
    {%- set double = warehouse_fs.as_double(value, type) -%}
    {{ return('CASE WHEN NOT ' ~ warehouse_fs.is_nan(double) ~ ' THEN ' ~ warehouse_fs.frozen_position(double, cuts | sort, labels) ~ ' END') }}
{% endmacro %}

{# Whole numbers that count rows off, as a key does and an amount does not. #}
{% macro is_counter(distinct_values, rows, span) %}
    {{ return('({0} >= 3 AND {0} * 10 >= {1} * 9 AND {2} <= {0} * 2)'.format(distinct_values, rows, span)) }}
{% endmacro %}

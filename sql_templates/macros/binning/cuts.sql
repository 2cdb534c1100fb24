{# The one rule for cut points, on every engine. #}

{# Steps from `values` to `name`, which has the same rows: `feature`, `number` and the columns in `keep`,
   with `cut`, `value_count`, `value_rows`, the `rows_so_far` and all those `present`.

   `values` has `feature`, and one row for each of its distinct `number`s with that number's `value_rows`.
   Rows whose number is NULL only ride along. A cut is the largest number in its bin, or for the last bin
   infinity. A feature with no more values than bins gets a bin for each. #}
{% macro cut_steps(name, values, bins, keep=[]) -%}
{%- set kept = warehouse_fs.listed(['feature', 'number'] + keep) -%}
{%- set in_order = 'PARTITION BY feature ORDER BY number ASC NULLS FIRST' -%}
{%- set so_far = 'OVER (' ~ in_order ~ ' ROWS UNBOUNDED PRECEDING)' -%}
{%- set overall = 'OVER (' ~ in_order
    ~ '\n            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)' -%}
{%- set number = warehouse_fs.number -%}
{%- set light_bins = 'greatest(%s - taken, %s)' % (number(bins + 1), number(1)) -%}
{%- set light_rows = 'CASE WHEN number IS NOT NULL AND value_rows * %s < present THEN value_rows ELSE %s END'
    % (number(bins), number(0)) -%}
{%- set ends_run = 'greatest(value_rows, coalesce(next_rows, present)) * %s >= present' % number(bins) -%}
-- Each number beside the next, and the rows of its column.
{{ name }}_neighbours AS (
    SELECT {{ kept }}, value_rows,
        lead(value_rows) OVER ({{ in_order }}) AS next_rows,
        sum(CASE WHEN number IS NOT NULL THEN value_rows END)
            {{ so_far }} AS rows_so_far,
        sum(CASE WHEN number IS NOT NULL THEN value_rows END)
            {{ overall }} AS present
    FROM {{ values }}
),
-- A value with enough rows to fill a bin takes one. The light values share the bins that are left.
{{ name }}_running AS (
    SELECT {{ kept }}, value_rows, next_rows, rows_so_far, present,
        {{ ends_run }} AS ends_run,
        sum({{ light_rows }})
            {{ so_far }} AS running,
        sum({{ light_rows }})
            {{ overall }} AS light,
        {{ warehouse_fs.to_double('count(CASE WHEN %s THEN number END)\n            %s'
            % (ends_run, overall)) }}
            AS taken,
        count(number) {{ overall }} AS value_count
    FROM {{ name }}_neighbours
),
{{ name }} AS (
    SELECT {{ kept }}, value_count, value_rows, rows_so_far, present,
        CASE
            WHEN number IS NULL THEN NULL
            WHEN next_rows IS NULL THEN {{ warehouse_fs.number('inf') }}
            WHEN value_count <= {{ bins }} OR ends_run THEN number
            WHEN floor((running + running - value_rows) * {{ light_bins }} / (light + light))
               < floor((running + running + next_rows) * {{ light_bins }} / (light + light)) THEN number
        END AS cut
    FROM {{ name }}_running
)
{%- endmacro %}

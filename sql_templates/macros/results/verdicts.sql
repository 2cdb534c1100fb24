{# Measures to verdicts, each with its reason. docs/methods.md explains the rules. #}

{# The step from `wfs_measures` to `wfs_verdicts`. The first rule that matches wins.
   Uneven weights let two heavy rows agree by chance, so they raise the evidence needed.
   A cut that was chosen with the target's help is the best of many tries, so each must bring more evidence. #}
{% macro verdict_steps(supervised=false) -%}
{%- set levels = '(bins - CASE WHEN missing > 0 THEN 1 ELSE 0 END)' -%}
{%- set has_many_levels = "kind = 'categorical' AND " ~ levels ~ ' >= 100' -%}
{%- set explained = warehouse_fs.percent('held_out_gain / target_entropy') -%}
{%- set rules = [
    ('unsupported', "kind = 'other'", ['nested or binary values are not scored']),
    ('constant', 'missing = row_count', ['every value is missing']),
    ('constant', 'bins = 1 AND NOT coalesce(has_range, false)', ['one value in all ', 'row_count', ' rows']),
    ('identifier', 'key_values > 0', ['', 'key_values', ' distinct whole numbers in a dense run, like a row number']),
    ('identifier', 'key_values = 0', ['whole numbers named as an ID: mark it categorical to score its levels']),
    ('identifier', has_many_levels ~ ' AND ' ~ levels ~ ' * 2 >= row_count', ['', levels, ' distinct values in ', 'row_count', ' rows']),
    ('identifier', has_many_levels ~ ' AND repeated_bins >= 100 AND pure_repeated_bins * 100 >= repeated_bins * 99'
        ~ ' AND target_entropy > 0 AND held_out_gain * 2 >= target_entropy',
        ['', warehouse_fs.nearest_integer('pure_repeated_bins'), ' of its ', levels, ' values repeat with one class each, like a customer key']),
    ('noise', 'classes = 1 OR held_out_gain * effective_rows * ln(2) < 4 + 4 * ln(row_count / effective_rows)'
        ~ (" + CASE WHEN kind = 'categorical' THEN 0 ELSE (" ~ levels ~ ' - 1) * ln(row_count) END' if supervised else ''),
        ['too little evidence in ', 'row_count', ' rows']),
    ('suspicious', 'held_out_gain * 10 >= target_entropy * 9', ['may leak the target: it alone explains ', explained, '% of it']),
    ('suspicious', 'classes = 2 AND pure_event_share >= 0.5',
        ['may leak the target: ', warehouse_fs.percent('pure_event_share'), '% of the events are in bins that hold only events']),
    ('suspicious', 'classes = 2 AND ranges_apart', ['may leak the target: the two classes have ranges that do not overlap']),
    ('weak', 'held_out_gain * 500 < target_entropy', ['real, but explains under 0.2% of the target']),
    ('useful', 'true', ['explains ', explained, '% of the target']),
] -%}
-- The first rule that matches gives the verdict and its reason.
wfs_judged AS (
    SELECT *,
        CASE
            {%- for verdict, condition, reason in rules %}
            WHEN {{ condition }} THEN {{ loop.index }}
            {%- endfor %}
        END AS rule_number
    FROM wfs_measures
),
wfs_verdicts AS (
    SELECT *,
        {{ warehouse_fs.element(warehouse_fs.text_array(rules | map('first')), 'rule_number') }} AS verdict,
        CASE rule_number
            {%- for verdict, condition, reason in rules %}
            {#- A reason alternates between words and figures. #}
            WHEN {{ loop.index }} THEN concat({% for part in reason %}{{ warehouse_fs.text(part) if loop.index is odd else warehouse_fs.to_text(part) }}{{ ', ' if not loop.last }}{% endfor %})
            {%- endfor %}
        END AS reason
    FROM wfs_judged
)
{%- endmacro %}

{# A share as a percentage with one decimal, printed alike on every engine. #}
{% macro percent(share) %}
    {{ return('round(100 * ' ~ share ~ ' + 1e-9, 1)') }}
{% endmacro %}

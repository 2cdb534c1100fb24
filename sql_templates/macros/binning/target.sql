{# A numeric target keeps its values as classes if it has few, and is otherwise binned like a feature. #}

{# The job that counts another's target as its only feature. #}
{% macro target_job(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set labelled -%}
    (
    SELECT class AS outcome{{ ', row_count AS times' if job.count else '' }} FROM (
    {{ wfs.source_rows(wfs.revised(job, columns=[], segments=[], period=none)) }}
    ) AS scored
    ) AS labelled
    {%- endset -%}
    {%- set type = job.target.sql_type if job.target.type == 'integer' else wfs.type_name('double') -%}
    {{ return(wfs.job(labelled, {'outcome': type}, features=['outcome'],
        count='times' if job.count else none, bins=job.bins)) }}
{% endmacro %}

{# Steps to `wfs_target`, one row with the target's `cuts` and `value_count`. Most targets have two values,
   so this must be quick: one GROUP BY. A large table's fractions are rounded first, from their lowest up,
   so that one worker need not sort them all. #}
{% macro target_cut_steps(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set rounds, bits, safe_to_round = job.target.type != 'integer', 17, wfs.number(1e200) -%}
-- First the target alone. It keeps its values as classes if it has few, and is otherwise cut.
wfs_outcomes AS {{ wfs.unstored() }}(
    SELECT 1 AS feature, {{ wfs.to_double('class') }} AS number{{ ', row_count' if job.count else '' }} FROM (
    {{ wfs.source_rows(wfs.revised(job, columns=[], segments=[], period=none)) }}
    ) AS labelled
),
{%- if rounds %}
wfs_outcome_range AS (
    SELECT feature, count(*) AS all_rows,
        min(CASE WHEN abs(number) < {{ safe_to_round }} THEN number END) AS bottom
    FROM wfs_outcomes
    GROUP BY feature
),
{%- endif %}
wfs_outcome_values AS (
    SELECT {{ wfs.broadcast('r') if rounds else '' }}o.feature, max(number) AS number,
        {{ wfs.to_double(wfs.count_rows(job)) }} AS value_rows
    FROM wfs_outcomes o
    {%- if rounds %}
    JOIN wfs_outcome_range r ON o.feature = r.feature
    GROUP BY o.feature, abs(o.number) < {{ safe_to_round }},
        CASE WHEN all_rows > {{ wfs.exact_rows() }} AND abs(o.number) < {{ safe_to_round }}
            THEN {{ wfs.rounded('(o.number - bottom)', bits) }} ELSE o.number END
    {%- else %}
    GROUP BY o.feature, o.number
    {%- endif %}
),
{{ wfs.cut_steps('wfs_outcome_cuts', 'wfs_outcome_values', job.bins) }},
wfs_target AS {{ wfs.fence() }}(
    SELECT feature AS rule_key, max(value_count) AS value_count, {{ wfs.sorted_array('cut') }} AS cuts
    FROM wfs_outcome_cuts
    GROUP BY feature
)
{%- endmacro %}

{# A SELECT of `source_rows`, with its class binned by that rule. Hive joins only on a key. #}
{% macro with_binned_class(job, rows) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set columns = (['feature'] if job.long else []) + job.columns | map(attribute='alias') | list
        + wfs.row_columns(job) | reject('eq', 'class') | list -%}
    SELECT {{ wfs.broadcast('t') }}{{ wfs.listed(columns) }},
        CASE WHEN t.value_count <= {{ wfs.most_numeric_classes() }} THEN class
            ELSE {{ wfs.bin_position(wfs.to_double('class'), 't.cuts', wfs.most_places(job)) }} END AS class
    FROM (SELECT scored.*, 1 AS rule_key FROM (
    {{ rows }}
    ) AS scored) s
    JOIN wfs_target t ON s.rule_key = t.rule_key
{%- endmacro %}

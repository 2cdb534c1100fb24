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
    {%- set type = job.target.sql_type if job.target.type == 'integer' else wfs.double_type() -%}
    {{ return(wfs.job(labelled, {'outcome': type}, features=['outcome'],
        count='times' if job.count else none, bins=job.bins)) }}
{% endmacro %}

{# Steps to `wfs_target`, the target's rule. #}
{% macro target_cut_steps(job) -%}
{%- set alone = warehouse_fs.target_job(job) -%}
-- First the target alone, to cut it.
{{ warehouse_fs.fine_steps(alone, 'wfs_target_fine') }},
{{ warehouse_fs.quantile_rule_steps(alone, 'wfs_target', 'wfs_target_fine') }}
{%- endmacro %}

{# A SELECT of `source_rows`, with its class binned by that rule. Hive joins only on a key. #}
{% macro with_binned_class(job, rows) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set columns = (['feature'] if job.long else []) + job.columns | map(attribute='alias') | list
        + wfs.row_columns(job) | reject('eq', 'class') | list -%}
    SELECT {{ wfs.broadcast('t') }}{{ wfs.listed(columns) }},
        CASE WHEN t.value_count <= {{ wfs.most_numeric_classes() }} THEN class
            ELSE {{ wfs.bin_position(wfs.to_double('class'), 't.cuts', wfs.most_places(job)) }} END AS class
    FROM (SELECT *, 'outcome' AS ruled_by FROM (
    {{ rows }}
    ) AS scored) s
    JOIN (SELECT feature AS rule_of, value_count, cuts FROM wfs_target) t ON s.ruled_by = t.rule_of
{%- endmacro %}

{# What dbt projects call. Only these macros look a relation up; docs.yml describes their arguments. #}

{% macro score(relation, target) %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.score_query, relation, target, kwargs)) }}
{% endmacro %}

{% macro bins(relation, target) %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.bins_query, relation, target, kwargs)) }}
{% endmacro %}

{% macro counts(relation, target) %}
    {{ return(warehouse_fs.on_relation(warehouse_fs.stored_counts_query, relation, target, kwargs, true)) }}
{% endmacro %}

{% macro drift(relation, by, target=none, period='month') %}
    {%- set options = dict(kwargs, by=[by], period=period or 'month') -%}
    {{ return(warehouse_fs.on_relation(warehouse_fs.drift_query, relation, target, options)) }}
{% endmacro %}

{% macro score_counts(counts, event=none, by=[]) %}
    {%- set job = warehouse_fs.job_for_counts(event, warehouse_fs.as_list(by)) -%}
    {{ return(warehouse_fs.score_query(job, warehouse_fs.merged_counts(job, counts))) }}
{% endmacro %}

{% macro bins_counts(counts, event=none) %}
    {%- set job = warehouse_fs.job_for_counts(event, []) -%}
    {{ return(warehouse_fs.bins_query(job, warehouse_fs.merged_counts(job, counts))) }}
{% endmacro %}

{% macro job_for_counts(event, by) %}
    {%- do warehouse_fs.check_adapter() -%}
    {%- set types = {} -%}
    {%- for name in by %}{% do types.update({name: warehouse_fs.type_name('text')}) %}{% endfor -%}
    {{ return(warehouse_fs.job(none, types, by=by, event=event)) }}
{% endmacro %}

{# The SQL that `query` writes for a relation. Until that exists, a stand-in that compiles but cannot run. #}
{% macro on_relation(query, relation, target, options, must_add_up=false) %}
    {%- do warehouse_fs.check_adapter() -%}
    {%- if relation is string or relation.is_cte -%}
        {{ exceptions.raise_compiler_error(
            "warehouse_fs reads a relation's columns from the warehouse, so it needs a ref() or source() "
            ~ "that is not ephemeral. In a test, use the argument rows_where in place of the where config."
        ) }}
    {%- endif -%}
    {%- set stored = execute and (relation if relation.external else load_relation(relation)) -%}
    {%- if not stored %}{{ return('SELECT build_the_upstream_model_first FROM ' ~ relation) }}{% endif -%}
    {%- set types = {} -%}
    {%- for row in run_query(warehouse_fs.describe(relation)) -%}
        {%- do types.update({row[0] | string: row[1]}) -%}
    {%- endfor -%}
    {%- set arguments = warehouse_fs.dbt_arguments(types, target, options, must_add_up) -%}
    {{ return(query(warehouse_fs.job(relation | string, types, is_computed=stored.is_view, **arguments))) }}
{% endmacro %}

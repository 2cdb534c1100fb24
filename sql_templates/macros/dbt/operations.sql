{# Whether the warehouse gives the known answers (results/check.sql). #}

{# For `dbt run-operation warehouse_fs.check_engine`. #}
{% macro check_engine() %}
    {%- do print('warehouse_fs: %s passed all %d cases.' % (adapter.type(), warehouse_fs.passed_cases())) -%}
{% endmacro %}

{# An adapter that only inherits another's SQL has not been run by us, so it must pass before each model. #}
{% macro check_adapter() %}
    {%- if not warehouse_fs.is_proven() and execute %}{% do warehouse_fs.passed_cases() %}{% endif -%}
{% endmacro %}

{# How many cases there are. It stops unless they all pass. #}
{% macro passed_cases() %}
    {%- do warehouse_fs.engine_name() -%}
    {%- set cases = run_query(warehouse_fs.check_query()) | list -%}
    {%- set failed = cases | rejectattr(1) | map(attribute=0) | list -%}
    {%- if failed or not cases -%}
        {{ exceptions.raise_compiler_error(
            'This %s warehouse does not give the known answers for: ' % adapter.type() ~ failed | join(', ')
            ~ '. The results of warehouse_fs would be wrong here. Score an export of the table instead.') }}
    {%- endif -%}
    {{ return(cases | length) }}
{% endmacro %}

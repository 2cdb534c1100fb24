{# Where DuckDB differs from default.sql. Its own way to count is in counting/duckdb/. #}

{% macro duckdb__engine_name() %}duckdb{% endmacro %}

{% macro duckdb__type_words() %}
    {{ return(dict(warehouse_fs.default__type_words(), duration=['time', 'time_ns', 'interval'])) }}
{% endmacro %}

{# DuckDB would answer from a Parquet file's statistics, which leave NaN out, if TRY did not hide them:
   https://github.com/duckdb/duckdb/issues/25521 #}
{% macro duckdb__is_nan(double) -%}
    isnan(TRY({{ double }}))
{%- endmacro %}

{% macro duckdb__total(double) -%}
    sum({{ double }} ORDER BY {{ double }})
{%- endmacro %}

{# A cast to an ENUM hashes the levels, but takes only plain literals. #}
{% macro duckdb__lookup(value, levels, results, default) %}
    {%- set few_levels = 4 -%}
    {%- set literals = warehouse_fs.each(warehouse_fs.text, levels) -%}
    {%- if levels | length <= few_levels or '(' in literals | map('first') | list -%}
        {{ return(warehouse_fs.search_levels(value, levels, results, default)) }}
    {%- endif -%}
    {%- set code = 'enum_code(TRY_CAST(%s AS ENUM(%s)))' % (value, warehouse_fs.listed(literals)) -%}
    {{ return('coalesce(%s[%s::int + 1], %s)' % (warehouse_fs.array(results), code, default)) }}
{% endmacro %}

{# Planning grows with the square of a branch's operators. #}
{% macro duckdb__columns_at_once(wanted, all) %}
    {{ return(wanted) }}
{% endmacro %}

{% macro duckdb__reads_files() %}{{ return(true) }}{% endmacro %}

{% macro duckdb__schema_spelling() %}duckdb{% endmacro %}

{# Bytes have no collation. #}
{% macro duckdb__folded(value, rules) -%}
    {%- set functions = {'nocase': 'lower', 'noaccent': 'strip_accents', 'nfc': 'nfc_normalize'} -%}
    {% for rule in rules %}{{ functions[rule] }}({% endfor %}decode(encode({{ value }})){{ ')' * rules | length }}
{%- endmacro %}

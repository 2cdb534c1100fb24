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

{# A cast to an ENUM is slow on each miss, and IN becomes a join, which reorders the rows. So this searches
   by halves for a short list, and then along that. #}
{% macro duckdb__lookup(value, levels, results, default) %}
    {%- set few_levels = 8 -%}
    {%- if levels | length <= few_levels -%}
        {{ return(warehouse_fs.search_levels(value, levels, results, default)) }}
    {%- endif -%}
    {%- set ordered, by_level = levels | sort(case_sensitive=true), {} -%}
    {%- for level in levels %}{% do by_level.setdefault(level, results[loop.index0]) %}{% endfor -%}
    {%- set literals = warehouse_fs.each(warehouse_fs.text, ordered) -%}
    {%- set position = warehouse_fs.duckdb_position(value, literals, 0) -%}
    {%- set listed = warehouse_fs.array(warehouse_fs.each(by_level.get, ordered)) -%}
    {{ return('coalesce(%s[%s], %s)' % (listed, position, default)) }}
{% endmacro %}

{# The place of `value` among sorted literals, counted on from `before`, or NULL. #}
{% macro duckdb_position(value, literals, before) -%}
    {%- set longest_list, middle = 200, (literals | length) // 2 -%}
    {%- if literals | length <= longest_list -%}
        list_position({{ warehouse_fs.array(literals) }}, {{ value }}){{ ' + %d' % before if before else '' }}
    {%- else -%}
        CASE WHEN {{ value }} < {{ literals[middle] }}
            THEN {{ warehouse_fs.duckdb_position(value, literals[:middle], before) }}
            ELSE {{ warehouse_fs.duckdb_position(value, literals[middle:], before + middle) }} END
    {%- endif -%}
{%- endmacro %}

{% macro duckdb__filled_cells(relation, values, keep) -%}
    SELECT CAST(substr(name, 2) AS int) AS place, cell{{ warehouse_fs.trailing(keep) }}
    FROM (
        SELECT {{ warehouse_fs.leading(keep) }}
            {%- for place, value in values.items() %}
            {{ value }} AS g{{ place }}{{ '' if loop.last else ',' }}
            {%- endfor %}
        FROM {{ relation }}
    ) UNPIVOT (cell FOR name IN (g{{ values | join(', g') }}))
{%- endmacro %}

{# `greatest` takes two values at least. #}
{% macro duckdb__any_of(tests) -%}
    greatest({{ (['false', 'false'] + tests) | join(', ') }})
{%- endmacro %}

{# An infinite date is in no period. #}
{% macro duckdb__period_start(value, period) -%}
    CASE WHEN isfinite({{ value }}) THEN {{ warehouse_fs.default__period_start(value, period) }} END
{%- endmacro %}

{# On version 1.4, planning doubles with each window in a chain. #}
{% macro duckdb__fence() %}MATERIALIZED {% endmacro %}

{% macro duckdb__row_key(names) -%}
    (row_number() OVER () - 1)
{%- endmacro %}

{% macro duckdb__draw(key, seed) -%}
    hash(hash({{ key }} + 1), {{ seed }}) / {{ warehouse_fs.number(2 ** 64) }}
{%- endmacro %}

{# Planning grows with the square of a branch's operators. #}
{% macro duckdb__columns_at_once(wanted, all) %}
    {{ return(wanted) }}
{% endmacro %}

{# Left alone, DuckDB takes these two as nanoseconds, which end in 2262. #}
{% macro duckdb__epoch_seconds(value, type) -%}
    {%- if type != 'timestamp' %}{{ return(warehouse_fs.default__epoch_seconds(value, type)) }}{% endif -%}
    CASE WHEN typeof({{ value }}) IN ('TIMESTAMP_S', 'TIMESTAMP_MS')
            THEN epoch(CAST({{ value }} AS timestamp)) ELSE epoch({{ value }}) END
{%- endmacro %}

{% macro duckdb__reads_files() %}{{ return(true) }}{% endmacro %}

{% macro duckdb__schema_spelling() %}duckdb{% endmacro %}

{# Bytes have no collation. #}
{% macro duckdb__folded(value, rules) -%}
    {%- set functions = {'nocase': 'lower', 'noaccent': 'strip_accents', 'nfc': 'nfc_normalize'} -%}
    {% for rule in rules %}{{ functions[rule] }}({% endfor -%}
    decode(encode({{ value }})){{ ')' * rules | length }}
{%- endmacro %}

{# Where Hive differs from spark.sql, which it extends. #}

{% macro hive__engine_name() %}hive{% endmacro %}

{% macro hive__quote(name) %}
    {{ return(warehouse_fs.backticked(name, 'Hive', unreadable=['${', '.', ':', ',', ';', '\n'])) }}
{% endmacro %}

{# Hive 2.3 may fail to estimate the size of a constant array of structs. #}
{% macro hive__literal_rows(names, rows) -%}
    SELECT stack({{ rows | length }}
        {%- for row in rows %},
        {{ row | join(', ') }}
        {%- endfor %}
    ) AS ({{ names | join(', ') }})
{%- endmacro %}

{% macro hive__try_double(text) -%}
    CAST(regexp_replace(trim({{ text }}), '(?i)inf(inity)?', 'Infinity') AS double)
{%- endmacro %}

{% macro hive__is_whole(double) -%}
    {{ warehouse_fs.default__is_whole(double) }}
{%- endmacro %}

{% macro hive__grouping_key(double) -%}
    {{ double }}
{%- endmacro %}

{% macro hive__agree(left, right, columns) -%}
    {{ warehouse_fs.default__agree(left, right, columns) }}
{%- endmacro %}

{% macro hive__text_hash(value) -%}
    CAST(conv(substr(md5({{ value }}), 1, 15), 16, 10) AS bigint)
{%- endmacro %}

{# Hive 4 refuses to cast a timestamp to a number (HIVE-24157), so it is added up from its parts. #}
{% macro hive__epoch_seconds(value, type) -%}
    {%- if type == 'date' -%}
    {{ warehouse_fs.spark__epoch_seconds(value, type) }}
    {%- else -%}
    {%- set fraction = "concat('0', regexp_extract(CAST(%s AS string), '[.][0-9]+', 0))" % value -%}
    ((({{ warehouse_fs.spark__epoch_seconds('to_date(%s)' % value, 'date') }}
            + hour({{ value }}) * 3600 + minute({{ value }}) * 60 + second({{ value }})) * 1000000D
            + round(CAST({{ fraction }} AS double) * 1000000D)) / 1000000D)
    {%- endif -%}
{%- endmacro %}

{% macro hive__element(items, position) -%}
    {{ items }}[{{ position - 1 if position is number else position ~ ' - 1' }}]
{%- endmacro %}

{% macro hive__unpivoted(relation, values, keep, place) -%}
    {{ warehouse_fs.lateral_view(relation, warehouse_fs.array(values), keep, place) }}
{%- endmacro %}

{# Hive cannot print the message. #}
{% macro hive__require(condition, message) -%}
    (assert_true(coalesce({{ condition }}, false)) IS NULL)
{%- endmacro %}

{% macro hive__broadcast(aliases) %}{% endmacro %}

{% macro hive__enclosed(name, steps) %}{{ steps }}{% endmacro %}

{% macro hive__grouping_sets(keys, sets) -%}
    {{ keys | join(', ') }} {{ warehouse_fs.default__grouping_sets(keys, sets) }}
{%- endmacro %}

{# Strict mode refuses ORDER BY without LIMIT. #}
{% macro hive__order_by(keys) -%}
    {{ warehouse_fs.default__order_by(keys) }}
LIMIT 100000000
{%- endmacro %}

{% macro hive__default_catalog() %}{{ return(none) }}{% endmacro %}

{# Where PostgreSQL differs from default.sql. #}

{% macro postgres__engine_name() %}postgres{% endmacro %}

{% macro postgres__quote(name) %}
    {%- set longest_name = 63 -%}
    {%- if name.encode() | length > longest_name -%}
        {{ exceptions.raise_compiler_error(
            'PostgreSQL would cut the name %r at %d bytes. Give the column a shorter one, or exclude it.'
            % (name, longest_name)) }}
    {%- endif -%}
    {{ return(warehouse_fs.default__quote(name)) }}
{% endmacro %}

{% macro postgres__bare_name(name) %}{{ return(name | lower) }}{% endmacro %}

{# What a backslash means depends on a setting, so it goes by its code. No text there can hold a zero byte,
   so a level that does is spelt so as to match none. #}
{% macro postgres__text(value) %}
    {%- set plain = warehouse_fs.default__text((value | string).replace('\x00', '\ufffd\ufffe')) -%}
    {{ return('(' ~ plain.replace('\\', "' || chr(92) || '") ~ ')' if '\\' in plain else plain) }}
{% endmacro %}

{# Even with an exponent, a literal is a decimal. #}
{% macro postgres__double_literal(digits) -%}
    {{ digits }}::float8
{%- endmacro %}

{% macro postgres__type_name(type) -%}
    {{ {'double': 'float8', 'float': 'real', 'tinyint': 'smallint'}.get(type, type) }}
{%- endmacro %}

{# A database's own collation would put 'a' before 'B'. #}
{% macro postgres__to_text(value) -%}
    (CAST({{ value }} AS text) COLLATE "C")
{%- endmacro %}

{% macro postgres__type_words() %}
    {{ return(dict(warehouse_fs.default__type_words(), duration=['time', 'interval'], money=['money'])) }}
{% endmacro %}

{% macro postgres__describe(relation) -%}
    {{ warehouse_fs.postgres_types('(SELECT attnum, attname, atttypid, atttypmod FROM pg_attribute '
        ~ 'WHERE attrelid = CAST(%s AS regclass) AND attnum > 0 AND NOT attisdropped)'
        % warehouse_fs.text(relation | string)) }}
{%- endmacro %}

{# The names of some columns' types. A domain goes by its base, and every ENUM is `enum`. #}
{% macro postgres_types(columns) -%}
    SELECT name, CASE WHEN b.typtype = 'e' THEN 'enum'
        ELSE format_type(b.oid, greatest(size, t.typtypmod)) END
    FROM {{ columns }} AS listed (place, name, type, size)
    JOIN pg_type t ON t.oid = listed.type
    JOIN pg_type b ON b.oid = coalesce(nullif(t.typbasetype, 0), t.oid)
    ORDER BY place
{%- endmacro %}

{# A cast refuses a number that is out of range. One that may be is tried as a decimal first. #}
{% macro postgres__try_double(text) -%}
    {%- set wfs, decimal = warehouse_fs, 'CAST(%s AS numeric)' % text -%}
    CASE WHEN abs({{ decimal }}) > 1.7976931348623158e308
                THEN sign({{ decimal }}) * {{ wfs.number('inf') }}
                WHEN abs({{ decimal }}) < 3e-324 THEN 0 ELSE {{ wfs.to_double(text) }} END
{%- endmacro %}

{% macro postgres__is_nan(double) -%}
    ({{ double }} = {{ warehouse_fs.number('nan') }})
{%- endmacro %}

{% macro postgres__is_multiple(double, of) -%}
    CASE WHEN abs({{ double }}) < 9e18 AND {{ warehouse_fs.is_whole(double) }}
            THEN CAST({{ double }} AS bigint) % {{ of }} = 0 END
{%- endmacro %}

{% macro postgres__round_to(double, places) -%}
    (round(({{ double }}) * 1e{{ places }}::float8) / 1e{{ places }}::float8)
{%- endmacro %}

{% macro postgres__log2(double) -%}
    CAST(log(2, CAST({{ double }} AS numeric)) AS float8)
{%- endmacro %}

{% macro postgres__one_decimal(double) -%}
    CAST(round(CAST({{ double }} AS numeric), 1) AS text)
{%- endmacro %}

{% macro postgres__distinct_estimate(value) -%}
    count(DISTINCT {{ value }})
{%- endmacro %}

{# Here the end of the text is `$`. #}
{% macro postgres__matches(value, pattern) -%}
    ({{ value }} ~ {{ warehouse_fs.text(modules.re.sub('(?<!\\\\)\\\\z', '$', pattern)) }})
{%- endmacro %}

{% macro postgres__extracted(value, pattern, group) -%}
    coalesce((regexp_match({{ value }}, {{ warehouse_fs.text(pattern) }}))[{{ group }}], '')
{%- endmacro %}

{% macro postgres__text_hash(value) -%}
    hashtextextended({{ value }}, 0)
{%- endmacro %}

{% macro postgres__epoch_seconds(value, type) -%}
    date_part('epoch', {{ 'CAST(%s AS date)' % value if type == 'date' else value }})
{%- endmacro %}

{# A cast would follow DateStyle. #}
{% macro postgres__date_text(value) -%}
    {{ warehouse_fs.to_text("coalesce(to_char(%s, 'YYYY-MM-DD'), CAST(%s AS text))" % (value, value)) }}
{%- endmacro %}

{% macro postgres__period_start(value, period) -%}
    {{ warehouse_fs.duckdb__period_start(value, period) }}
{%- endmacro %}

{% macro postgres__array(items) -%}
    ARRAY[{{ warehouse_fs.listed(items) }}]
{%- endmacro %}

{% macro postgres__element(items, position) -%}
    {{ '(%s)' % items if '[' in items else items }}[{{ position }}]
{%- endmacro %}

{% macro postgres__contains(items, value) -%}
    {{ value }} = ANY({{ items }})
{%- endmacro %}

{# A window cannot order what it aggregates. #}
{% macro postgres__sorted_array(value, over) -%}
    {%- set is_there = 'FILTER (WHERE %s IS NOT NULL)' % value -%}
    {%- if over -%}
    array_agg({{ value }}) {{ is_there }}{{ over[:-1] }} ORDER BY {{ value }}
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    {%- else -%}
    array_agg({{ value }} ORDER BY {{ value }}) {{ is_there }}
    {%- endif -%}
{%- endmacro %}

{# The planner would otherwise compute a small step's values again for each row that they are joined to. #}
{% macro postgres__fence() %}MATERIALIZED {% endmacro %}

{# A step that is read twice would be stored, whole and by one worker. #}
{% macro postgres__unstored() %}NOT MATERIALIZED {% endmacro %}

{# Plain SQL cannot raise an error, but a failed cast quotes its text. #}
{% macro postgres__require(condition, message) -%}
    CAST(CASE WHEN {{ condition }} THEN 'true'
        ELSE {{ warehouse_fs.text(message) }} END AS boolean)
{%- endmacro %}

{% macro postgres__schema_spelling() %}postgres{% endmacro %}

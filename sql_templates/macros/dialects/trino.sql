{# Where Trino differs from default.sql. Athena gets the same. #}

{% macro trino__engine_name() %}trino{% endmacro %}

{% macro trino__type_name(type) -%}
    {{ {'text': 'varchar', 'float': 'real'}.get(type, type) }}
{%- endmacro %}

{% macro trino__describe(relation) -%}
    DESCRIBE {{ relation }}
{%- endmacro %}

{% macro trino__try_double(text) -%}
    TRY_CAST(regexp_replace({{ text }}, '(?i)inf(inity)?', 'Infinity') AS double)
{%- endmacro %}

{% macro trino__is_nan(double) -%}
    is_nan({{ double }})
{%- endmacro %}

{% macro trino__is_whole(double) -%}
    {{ double }} = floor({{ double }})
{%- endmacro %}

{# Java's 1.0E-7 becomes the 1e-07 of the other engines. #}
{% macro trino__double_text(double) -%}
    {%- set java = "format('%%s', %s)" % double -%}
    CASE WHEN abs({{ double }}) BETWEEN 1e-4 AND 1e15
                THEN regexp_replace(CAST(CAST({{ java }} AS decimal(38, 21)) AS varchar), '(?<=[0-9])0+$')
            WHEN is_infinite({{ double }}) THEN replace({{ java }}, 'Infinity', 'inf')
            WHEN {{ double }} IS NOT NULL THEN regexp_replace({{ java }}, '(?:[.]0)?E(-?)([0-9]+)',
                part -> IF(part[1] = '', 'e+', 'e-') || IF(length(part[2]) = 1, '0', '') || part[2]) END
{%- endmacro %}

{# A cast to text keeps seven digits, and some need nine. #}
{% macro trino__widened(float) -%}
    CAST(nullif(format('%s', {{ float }}), 'null') AS double)
{%- endmacro %}

{% macro trino__one_decimal(double) -%}
    CAST(CAST({{ double }} AS decimal(18, 1)) AS varchar)
{%- endmacro %}

{% macro trino__distinct_estimate(value) -%}
    approx_distinct({{ value }})
{%- endmacro %}

{# `$` would match before a last line break too. #}
{% macro trino__matches(value, pattern) -%}
    regexp_like({{ value }}, {{ warehouse_fs.text(modules.re.sub('(?<!\\\\)[$]', '\\\\z', pattern)) }})
{%- endmacro %}

{% macro trino__extracted(value, pattern, group) -%}
    coalesce({{ warehouse_fs.default__extracted(value, pattern, group) }}, '')
{%- endmacro %}

{% macro trino__trimmed(value) -%}
    trim({{ value }}, ' ')
{%- endmacro %}

{% macro trino__md5_digits(value) -%}
    lower(to_hex(md5(to_utf8({{ value }}))))
{%- endmacro %}

{% macro trino__text_hash(value) -%}
    from_big_endian_64(xxhash64(to_utf8({{ value }})))
{%- endmacro %}

{% macro trino__first_group() %}$1{% endmacro %}

{# A timestamp without a zone would be taken to be in the session's. #}
{% macro trino__epoch_seconds(value, type) -%}
    {%- if type == 'date' -%}
    (date_diff('day', DATE '1970-01-01', CAST({{ value }} AS date)) * 86400e0)
    {%- else -%}
    CASE WHEN typeof({{ value }}) LIKE '%zone' THEN to_unixtime({{ value }})
            ELSE to_unixtime(with_timezone(CAST({{ value }} AS timestamp(6)), 'UTC')) END
    {%- endif -%}
{%- endmacro %}

{# A function takes 127 arguments, and an array literal 254. #}
{% macro trino__array(items) -%}
    {%- set longest_literal = 200 -%}
    {%- set parts = warehouse_fs.each(warehouse_fs.postgres__array, items | batch(longest_literal)) -%}
    {{ parts[0] if parts | length == 1 else 'flatten(%s)' % warehouse_fs.trino__array(parts) }}
{%- endmacro %}

{% macro trino__element(items, position) -%}
    element_at({{ items }}, {{ position }})
{%- endmacro %}

{% macro trino__contains(items, value) -%}
    contains({{ items }}, {{ value }})
{%- endmacro %}

{# A window cannot filter what it aggregates, and its NULLs would be copied to every row. #}
{% macro trino__sorted_array(value, over) -%}
    {%- if over -%}
    array_sort(map_keys(map_agg({{ value }}, true){{ over }}))
    {%- else -%}
    array_sort(array_agg({{ value }}) FILTER (WHERE {{ value }} IS NOT NULL))
    {%- endif -%}
{%- endmacro %}

{% macro trino__joined(items, separator) -%}
    array_join({{ items }}, {{ warehouse_fs.text(separator) }})
{%- endmacro %}

{# One array of many columns would make a method too large for Java. #}
{% macro trino__unpivoted(relation, values, keep, place) -%}
    {%- set wfs, most_in_one_array = warehouse_fs, 200 -%}
    {%- for some in values | batch(most_in_one_array) -%}
    {%- set before = loop.index0 * most_in_one_array -%}
    {{ '' if loop.first else '\n    UNION ALL ' -}}
    SELECT wfs_place{{ ' + %d' % before if before else '' }} AS {{ place }}, wfs_cell AS cell
        {{- wfs.trailing(keep) }}
    FROM {{ relation }}
    CROSS JOIN UNNEST({{ wfs.array(some) }})
        WITH ORDINALITY AS unpivoted (wfs_cell, wfs_place)
    {%- endfor -%}
{%- endmacro %}

{% macro trino__unnested(relation, items, alias, keep) -%}
    SELECT {{ warehouse_fs.listed(keep + [alias]) }}
    FROM {{ relation }}
    CROSS JOIN UNNEST({{ items }}) AS unnested ({{ alias }})
{%- endmacro %}

{% macro trino__require(condition, message) -%}
    CASE WHEN {{ condition }} THEN true
        ELSE fail({{ warehouse_fs.text(message) }}) END
{%- endmacro %}

{% macro trino__columns_at_once(wanted, all) %}
    {{ return(wanted) }}
{% endmacro %}

{% macro trino__schema_spelling() %}trino{% endmacro %}

{# Where ClickHouse differs from default.sql. A read-only user can change no setting, so none is needed:
   every type admits NULL, and no step reads a column under a name that it gives to something else. #}

{% macro clickhouse__engine_name() %}clickhouse{% endmacro %}

{% macro clickhouse__quote(name) -%}
    `{{ warehouse_fs.clickhouse_escaped(name) }}`
{%- endmacro %}

{% macro clickhouse__text(value) -%}
    '{{ warehouse_fs.clickhouse_escaped(value | string) }}'
{%- endmacro %}

{# A brace could open a Jinja tag, or one of the client's parameters. #}
{% macro clickhouse_escaped(text) -%}
    {%- for piece in modules.re.split("([\x00\n\r'`;{\\\\])", text) -%}
        {{ '\\x%02x' % piece.encode()[0] if loop.index is even else piece }}
    {%- endfor -%}
{%- endmacro %}

{% macro clickhouse__literal_rows(names, rows) -%}
    SELECT
        {%- for name in names %}
        given.{{ loop.index }} AS {{ name }}{{ '' if loop.last else ',' }}
        {%- endfor %}
    FROM (SELECT arrayJoin([
        {%- for row in rows %}
        tuple({{ row | join(', ') }}){{ '' if loop.last else ',' }}
        {%- endfor %}
    ]) AS given)
{%- endmacro %}

{% macro clickhouse__type_name(type) -%}
    Nullable({{ {
        'text': 'String', 'double': 'Float64', 'float': 'Float32', 'bigint': 'Int64', 'int': 'Int32',
        'tinyint': 'Int8', 'boolean': 'Bool', 'date': 'Date32',
    }[type] }})
{%- endmacro %}

{% macro clickhouse__nullable(value) -%}
    toNullable({{ value }})
{%- endmacro %}

{% macro clickhouse__describe(relation) -%}
    DESCRIBE (SELECT * FROM {{ relation }})
{%- endmacro %}

{% macro clickhouse__try_double(text) -%}
    toFloat64OrNull(trim({{ text }}))
{%- endmacro %}

{% macro clickhouse__is_nan(double) -%}
    isNaN({{ double }})
{%- endmacro %}

{% macro clickhouse__one_decimal(double) -%}
    toDecimalString(round({{ double }}, 1), 1)
{%- endmacro %}

{% macro clickhouse__distinct_estimate(value) -%}
    uniq({{ value }})
{%- endmacro %}

{% macro clickhouse__matches(value, pattern) -%}
    match({{ value }}, {{ warehouse_fs.text(pattern) }})
{%- endmacro %}

{% macro clickhouse__extracted(value, pattern, group) -%}
    regexpExtract({{ value }}, {{ warehouse_fs.text(pattern) }}, {{ group }})
{%- endmacro %}

{% macro clickhouse__position_of(value, part) -%}
    position({{ value }}, {{ part }})
{%- endmacro %}

{% macro clickhouse__md5_digits(value) -%}
    lower(hex(MD5({{ value }})))
{%- endmacro %}

{% macro clickhouse__text_hash(value) -%}
    toInt64(cityHash64({{ value }}))
{%- endmacro %}

{% macro clickhouse__first_group() %}\\1{% endmacro %}

{% macro clickhouse__epoch_seconds(value, type) -%}
    {%- if type == 'date' -%}
    ({{ warehouse_fs.to_double('toInt32(toDate32(%s))' % value) }} * 86400)
    {%- else -%}
    ({{ warehouse_fs.to_double('toUnixTimestamp64Micro(toDateTime64(%s, 6))' % value) }} / 1000000)
    {%- endif -%}
{%- endmacro %}

{# toMonday and toStartOfMonth know no day before 1970. #}
{% macro clickhouse__period_start(value, period) -%}
    {%- set day = 'toDate32(%s)' % value -%}
    {%- set within = {'week': 'toDayOfWeek', 'month': 'toDayOfMonth'}.get(period) -%}
    {{ 'subtractDays(%s, %s(%s) - 1)' % (day, within, day) if within else day }}
{%- endmacro %}

{% macro clickhouse__element(items, position) -%}
    arrayElementOrNull({{ items }}, {{ position }})
{%- endmacro %}

{% macro clickhouse__contains(items, value) -%}
    has({{ items }}, {{ value }})
{%- endmacro %}

{% macro clickhouse__sorted_array(value, over) -%}
    arraySort(groupArray({{ value }}){{ over }})
{%- endmacro %}

{% macro clickhouse__joined(items, separator) -%}
    arrayStringConcat({{ items }}, {{ warehouse_fs.text(separator) }})
{%- endmacro %}

{% macro clickhouse__unpivoted(relation, values, keep, place) -%}
    SELECT wfs_place AS {{ place }}, wfs_cell AS cell{{ warehouse_fs.trailing(keep) }}
    FROM {{ relation }}
    ARRAY JOIN range(1, {{ values | length + 1 }}) AS wfs_place,
        {{ warehouse_fs.array(values) }} AS wfs_cell
{%- endmacro %}

{% macro clickhouse__unnested(relation, items, alias, keep) -%}
    SELECT {{ warehouse_fs.listed(keep + [alias]) }}
    FROM {{ relation }}
    ARRAY JOIN {{ items }} AS {{ alias }}
{%- endmacro %}

{# An alias hides the column of its name from the rest of its SELECT, so ours may need a prefix there. #}
{% macro clickhouse__renamed(values, relation, conditions) -%}
    {%- set prefixed, plain = {}, [] -%}
    {%- for name, value in values.items() -%}
        {%- do prefixed.update({'wfs_' ~ name: value}) -%}
        {%- do plain.append('wfs_%s AS %s' % (name, name)) -%}
    {%- endfor -%}
    {%- set words = modules.re.findall('\\w+', (values.values() | list + conditions) | join(' ')) -%}
    {%- if words | select('in', values) | list -%}
    SELECT {{ warehouse_fs.listed(plain) }}
    FROM ({{ warehouse_fs.default__renamed(prefixed, relation, conditions) }})
    {%- else -%}
    {{ warehouse_fs.default__renamed(values, relation, conditions) }}
    {%- endif -%}
{%- endmacro %}

{# Both branches of a CASE may be computed, so the row's own condition must decide. #}
{% macro clickhouse__require(condition, message) -%}
    (throwIf(NOT coalesce({{ condition }}, false),
        {{ warehouse_fs.text(message) }}) = 0)
{%- endmacro %}

{% macro clickhouse__schema_spelling() %}clickhouse{% endmacro %}

{# The spellings of an engine that has none of its own. interface.sql says what each one means. #}

{% macro default__engine_name() %}
    {{ exceptions.raise_compiler_error(
        'warehouse_fs has not been run on the ' ~ adapter.type() ~ ' adapter, '
        ~ 'so its results there cannot be trusted. Use dbt-duckdb or dbt-spark.') }}
{% endmacro %}

{% macro default__quote(name) -%}
    "{{ name.replace('"', '""') }}"
{%- endmacro %}

{% macro default__text(value) %}
    {%- set quoted = "'" ~ (value | string).replace("'", "''") ~ "'" -%}
    {%- set pieces = modules.re.sub('[{](?=[{%#])', "{' || '", quoted) -%}
    {%- set pieces = pieces.replace('\x00', "' || chr(0) || '") -%}
    {{ return(quoted if pieces == quoted else '(' ~ pieces ~ ')') }}
{% endmacro %}

{# Without an exponent, a literal is a decimal. #}
{% macro default__double_literal(digits) -%}
    {{ digits }}{{ '' if 'e' in digits else 'e0' }}
{%- endmacro %}

{% macro default__literal_rows(names, rows) -%}
    SELECT * FROM (VALUES
        {%- for row in rows %}
        ({{ row | join(', ') }}){{ '' if loop.last else ',' }}
        {%- endfor %}
    ) AS given ({{ names | join(', ') }})
{%- endmacro %}

{% macro default__text_type() %}varchar{% endmacro %}

{% macro default__double_type() %}double{% endmacro %}

{# A schema may come from another engine than the one that will read the table, so all know these. #}
{% macro default__type_words() %}
    {{ return({
        'integer': ['tinyint', 'smallint', 'int', 'integer', 'bigint', 'hugeint', 'byte', 'short', 'long',
                    'utinyint', 'usmallint', 'uinteger', 'ubigint', 'uhugeint', 'bignum'],
        'float': ['float', 'real', 'double', 'decimal', 'numeric'],
        'text': ['varchar', 'char', 'character', 'string', 'text', 'enum', 'uuid', 'void', 'null', ''],
        'boolean': ['boolean', 'bool'],
        'date': ['date'],
        'timestamp': ['timestamp', 'timestamptz', 'timestamp_ltz', 'timestamp_s', 'timestamp_ms',
                      'timestamp_ns', 'timestamptz_ns', 'datetime'],
        'local_timestamp': ['timestamp_ntz'],
    }) }}
{% endmacro %}

{% macro default__describe(relation) -%}
    DESCRIBE SELECT * FROM {{ relation }}
{%- endmacro %}

{% macro default__try_double(text) -%}
    TRY_CAST({{ text }} AS {{ warehouse_fs.double_type() }})
{%- endmacro %}

{% macro default__is_nan(double) -%}
    isnan({{ double }})
{%- endmacro %}

{% macro default__is_whole(double) -%}
    {{ double }} = round({{ double }})
{%- endmacro %}

{% macro default__total(double) -%}
    sum({{ double }})
{%- endmacro %}

{% macro default__grouping_key(double) -%}
    {{ double }}
{%- endmacro %}

{% macro default__agree(left, right, columns) -%}
    {% for name in columns %}{{ '' if loop.first
        else ' AND ' }}{{ left }}.{{ name }} = {{ right }}.{{ name }}{% endfor %}
{%- endmacro %}

{% macro default__matches(value, pattern) -%}
    regexp_matches({{ value }}, {{ warehouse_fs.text(pattern) }})
{%- endmacro %}

{% macro default__text_hash(value) -%}
    CAST(hash({{ value }}) >> 1 AS bigint)
{%- endmacro %}

{% macro default__first_group() %}\1{% endmacro %}

{% macro default__epoch_seconds(value, type) -%}
    epoch({{ value }})
{%- endmacro %}

{% macro default__period_start(value, period) -%}
    CAST(date_trunc('{{ period }}', {{ value }}) AS date)
{%- endmacro %}

{% macro default__array(items) -%}
    [{{ warehouse_fs.listed(items) }}]
{%- endmacro %}

{% macro default__element(items, position) -%}
    {{ items }}[{{ position }}]
{%- endmacro %}

{% macro default__sorted_array(value, over) -%}
    list_sort(array_agg({{ value }}) FILTER (WHERE {{ value }} IS NOT NULL){{ over }}, 'ASC')
{%- endmacro %}

{% macro default__joined(items, separator) -%}
    array_to_string({{ items }}, {{ warehouse_fs.text(separator) }})
{%- endmacro %}

{% macro default__unpivoted(relation, values, keep, place) -%}
    SELECT unnest({{ warehouse_fs.array(range(1, values | length + 1)) }}) AS {{ place }},
        unnest({{ warehouse_fs.array(values) }}) AS cell{{ warehouse_fs.trailing(keep) }}
    FROM {{ relation }}
{%- endmacro %}

{% macro default__unnested(relation, items, alias, keep) -%}
    SELECT {{ warehouse_fs.listed(keep) }},
        unnest({{ items }}) AS {{ alias }}
    FROM {{ relation }}
{%- endmacro %}

{% macro default__lookup(value, levels, results, default) %}
    {{ return(warehouse_fs.search_levels(value, levels, results, default)) }}
{% endmacro %}

{% macro default__require(condition, message) -%}
    CASE WHEN {{ condition }} THEN true
        ELSE error({{ warehouse_fs.text(message) }}) END
{%- endmacro %}

{% macro default__broadcast(aliases) %}{% endmacro %}

{% macro default__fence() %}{% endmacro %}

{% macro default__enclosed(name, steps) %}{{ steps }}{% endmacro %}

{% macro default__grouping_sets(keys, sets) -%}
    GROUPING SETS (
        {%- for chosen in sets %}
        ({{ chosen | join(', ') }}){{ '' if loop.last else ',' }}
        {%- endfor %}
    )
{%- endmacro %}

{% macro default__order_by(keys) -%}
    ORDER BY {{ warehouse_fs.listed(keys) }}
{%- endmacro %}

{% macro default__row_key() -%}
    (row_number() OVER () - 1)
{%- endmacro %}

{% macro default__draw(key, seed) -%}
    hash(hash({{ key }} + 1), {{ seed }}) / {{ warehouse_fs.number(2 ** 64) }}
{%- endmacro %}

{% macro default__columns_at_once(wanted, all) %}
    {{ return(all) }}
{% endmacro %}

{% macro default__reads_files() %}{{ return(false) }}{% endmacro %}

{% macro default__schema_spelling() %}spark{% endmacro %}

{% macro default__default_catalog() %}{{ return(none) }}{% endmacro %}

{% macro default__folded(value, rules) %}{{ return(value) }}{% endmacro %}

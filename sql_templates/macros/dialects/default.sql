{# The spellings of an engine that has none of its own. interface.sql says what each one means. #}

{% macro default__engine_name() %}
    {{ exceptions.raise_compiler_error(
        'warehouse_fs has not been run on the ' ~ adapter.type() ~ ' adapter, '
        ~ 'so its results there cannot be trusted. '
        ~ 'Use dbt-duckdb, dbt-postgres, dbt-spark, dbt-trino or dbt-clickhouse.') }}
{% endmacro %}

{% macro default__quote(name) -%}
    "{{ name.replace('"', '""') }}"
{%- endmacro %}

{% macro default__bare_name(name) %}{{ return(name) }}{% endmacro %}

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

{% macro default__type_name(type) -%}
    {{ 'varchar' if type == 'text' else type }}
{%- endmacro %}

{% macro default__to_text(value) -%}
    CAST({{ value }} AS {{ warehouse_fs.type_name('text') }})
{%- endmacro %}

{% macro default__nullable(value) %}{{ return(value) }}{% endmacro %}

{# A schema may come from another engine than the one that will read the table, so all know these. #}
{% macro default__type_words() %}
    {{ return({
        'integer': ['tinyint', 'smallint', 'int', 'integer', 'bigint', 'hugeint', 'byte', 'short', 'long',
                    'utinyint', 'usmallint', 'uint', 'uinteger', 'ubigint', 'uhugeint', 'bignum',
                    'smallserial', 'serial', 'bigserial'],
        'float': ['float', 'real', 'double', 'decimal', 'numeric'],
        'text': ['varchar', 'char', 'character', 'string', 'text', 'enum', 'uuid', 'void', 'null', '',
                 'bpchar', 'citext', 'name', 'inet', 'cidr', 'macaddr', 'ipaddress', 'ipv', 'fixedstring',
                 'nothing', 'unknown'],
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
    TRY_CAST({{ text }} AS {{ warehouse_fs.type_name('double') }})
{%- endmacro %}

{% macro default__is_nan(double) -%}
    isnan({{ double }})
{%- endmacro %}

{% macro default__is_whole(double) -%}
    {{ double }} = round({{ double }})
{%- endmacro %}

{% macro default__is_multiple(double, of) -%}
    {{ double }} % {{ of }} = 0
{%- endmacro %}

{% macro default__round_to(double, places) -%}
    round({{ double }}, {{ places }})
{%- endmacro %}

{% macro default__log2(double) -%}
    log2({{ double }})
{%- endmacro %}

{% macro default__double_text(double) -%}
    {{ warehouse_fs.to_text(double) }}
{%- endmacro %}

{% macro default__widened(float) -%}
    {{ warehouse_fs.to_double(warehouse_fs.to_text(float)) }}
{%- endmacro %}

{% macro default__one_decimal(double) -%}
    {{ warehouse_fs.to_text('round(%s, 1)' % double) }}
{%- endmacro %}

{% macro default__distinct_estimate(value) -%}
    approx_count_distinct({{ value }})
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

{% macro default__extracted(value, pattern, group) -%}
    regexp_extract({{ value }}, {{ warehouse_fs.text(pattern) }}, {{ group }})
{%- endmacro %}

{% macro default__without_matches(value, pattern) -%}
    regexp_replace({{ value }}, {{ warehouse_fs.text(pattern) }}, ' ')
{%- endmacro %}

{% macro default__position_of(value, part) -%}
    strpos({{ value }}, {{ part }})
{%- endmacro %}

{% macro default__trimmed(value) -%}
    trim({{ value }})
{%- endmacro %}

{% macro default__md5_digits(value) -%}
    md5({{ value }})
{%- endmacro %}

{% macro default__text_hash(value) -%}
    CAST(hash({{ value }}) >> 1 AS bigint)
{%- endmacro %}

{% macro default__first_group() %}\1{% endmacro %}

{% macro default__epoch_seconds(value, type) -%}
    epoch({{ value }})
{%- endmacro %}

{% macro default__date_text(value) -%}
    {{ warehouse_fs.to_text(value) }}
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

{% macro default__contains(items, value) -%}
    array_contains({{ items }}, {{ value }})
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

{% macro default__filled_cells(relation, values, keep) -%}
    {%- set wfs = warehouse_fs -%}
    SELECT {{ wfs.element(wfs.array(values), 'position') }} AS place, cell{{ wfs.trailing(keep) }}
    FROM ({{ wfs.unpivoted(relation, values.values() | list, keep, 'position') }}) AS unpivoted
    WHERE cell IS NOT NULL
{%- endmacro %}

{% macro default__unnested(relation, items, alias, keep) -%}
    SELECT {{ warehouse_fs.listed(keep) }},
        unnest({{ items }}) AS {{ alias }}
    FROM {{ relation }}
{%- endmacro %}

{% macro default__lookup(value, levels, results, default) %}
    {{ return(warehouse_fs.search_levels(value, levels, results, default)) }}
{% endmacro %}

{% macro default__renamed(values, relation, conditions) -%}
    SELECT
        {%- for name, value in values.items() %}
        {{ value }} AS {{ name }}{{ '' if loop.last else ',' }}
        {%- endfor %}
    FROM {{ relation }}
    {%- if conditions %}
    WHERE {{ conditions | join('\n        AND ') }}
    {%- endif %}
{%- endmacro %}

{% macro default__require(condition, message) -%}
    CASE WHEN {{ condition }} THEN true
        ELSE error({{ warehouse_fs.text(message) }}) END
{%- endmacro %}

{% macro default__any_of(tests) -%}
    {{ warehouse_fs.contains(warehouse_fs.array(['false'] + tests), 'true') }}
{%- endmacro %}

{% macro default__broadcast(aliases) %}{% endmacro %}

{% macro default__fence() %}{% endmacro %}

{% macro default__unstored() %}{% endmacro %}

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

{# A hash of the row's text, and of its number among its twins. #}
{% macro default__row_key(names) -%}
    {%- set wfs, texts = warehouse_fs, [] -%}
    {%- for name in names %}{% do texts.append("coalesce('=' || %s, '')" % wfs.to_text(name)) %}{% endfor -%}
    {%- set content = wfs.text_hash(wfs.joined(wfs.array(texts), '|')) -%}
    {{ wfs.text_hash("%s || '#' || %s"
        % (wfs.to_text(content), wfs.to_text('row_number() OVER (PARTITION BY %s)' % content))) }}
{%- endmacro %}

{% macro default__draw(key, seed) -%}
    {%- set wfs, steps = warehouse_fs, 2 ** 40 -%}
    {%- set hashed = wfs.text_hash("%s || '#%d'" % (wfs.to_text(key), seed)) -%}
    abs({{ hashed }} % {{ steps }}) / {{ wfs.number(steps) }}
{%- endmacro %}

{% macro default__columns_at_once(wanted, all) %}
    {{ return(all) }}
{% endmacro %}

{% macro default__reads_files() %}{{ return(false) }}{% endmacro %}

{% macro default__schema_spelling() %}spark{% endmacro %}

{% macro default__default_catalog() %}{{ return(none) }}{% endmacro %}

{% macro default__folded(value, rules) %}{{ return(value) }}{% endmacro %}

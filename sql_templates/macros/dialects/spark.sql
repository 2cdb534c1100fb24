{# Where Spark differs from default.sql. #}

{% macro spark__engine_name() %}spark{% endmacro %}

{% macro spark__quote(name) %}
    {{ return(warehouse_fs.backticked(name, 'Spark', unreadable=['${'])) }}
{% endmacro %}

{% macro backticked(name, engine, unreadable) %}
    {%- for mark in unreadable if mark in name -%}
        {{ exceptions.raise_compiler_error(
            '%s cannot read the name %r, because it holds %r. Rename it in a view, or exclude it.'
            % (engine, name, mark)) }}
    {%- endfor -%}
    {{ return('`' ~ name.replace('`', '``') ~ '`') }}
{% endmacro %}

{# What a backslash means depends on a setting, so awkward characters go by their codes.
   The engine substitutes ${...} inside strings, and Hive's clients split statements at any semicolon. #}
{% macro spark__text(value) %}
    {%- set codes = {'\x00': 0, '\n': 10, '\r': 13, '$': 36, "'": 39, ';': 59, '\\': 92, '{': 123} -%}
    {%- set pieces = modules.re.split("([\x00\n\r';\\\\]|[$](?=[{])|[{](?=[{%#]))", value | string) -%}
    {%- if pieces | length == 1 %}{{ return("'" ~ value ~ "'") }}{% endif -%}
    {%- set spelt = [] -%}
    {%- for piece in pieces -%}
        {%- if loop.index is even -%}
            {%- do spelt.append('chr(%d)' % codes[piece]) -%}
        {%- elif piece -%}
            {%- do spelt.append("'" ~ piece ~ "'") -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return('concat(' ~ spelt | join(', ') ~ ')') }}
{% endmacro %}

{% macro spark__double_literal(digits) -%}
    {{ digits }}D
{%- endmacro %}

{% macro spark__literal_rows(names, rows) -%}
    SELECT inline(array(
        {%- for row in rows %}
        struct({{ row | join(', ') }}){{ '' if loop.last else ',' }}
        {%- endfor %}
    )) AS ({{ names | join(', ') }})
{%- endmacro %}

{% macro spark__type_name(type) -%}
    {{ 'string' if type == 'text' else type }}
{%- endmacro %}

{% macro spark__describe(relation) -%}
    DESCRIBE QUERY SELECT * FROM {{ relation }}
{%- endmacro %}

{# `isnan` is false for NULL, which would then pass for a number. #}
{% macro spark__is_nan(double) -%}
    ({{ double }} = {{ warehouse_fs.number('nan') }})
{%- endmacro %}

{# `round` goes through a decimal, which is much slower. #}
{% macro spark__is_whole(double) -%}
    {{ double }} = rint({{ double }})
{%- endmacro %}

{# Spark's fast hash table takes no NULL, and rounded doubles all collide in it. #}
{% macro spark__grouping_key(double) -%}
    xxhash64({{ double }})
{%- endmacro %}

{# A join on one bigint is much the fastest. #}
{% macro spark__agree(left, right, columns) -%}
    {% for side in [left, right] %}{{ '' if loop.first
        else ' = ' }}xxhash64({{ side }}.{{ columns | join(', %s.' % side) }}){% endfor %}
{%- endmacro %}

{% macro spark__matches(value, pattern) -%}
    ({{ value }} RLIKE {{ warehouse_fs.text(pattern) }})
{%- endmacro %}

{% macro spark__position_of(value, part) -%}
    instr({{ value }}, {{ part }})
{%- endmacro %}

{% macro spark__text_hash(value) -%}
    xxhash64({{ value }})
{%- endmacro %}

{% macro spark__first_group() %}$1{% endmacro %}

{# A sample or a saved file cannot say which of Spark's two timestamps the table has. #}
{% macro spark__epoch_seconds(value, type) -%}
    {%- if type == 'date' -%}
    (datediff({{ value }}, DATE '1970-01-01') * 86400D)
    {%- else -%}
    CASE WHEN typeof({{ value }}) = 'timestamp_ntz'
            THEN timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', {{ value }}) / 1000000D
            ELSE CAST(CAST({{ value }} AS timestamp) AS double) END
    {%- endif -%}
{%- endmacro %}

{% macro spark__period_start(value, period) %}
    {{ return({
        'day': 'to_date(%s)',
        'week': "date_sub(next_day(to_date(%s), 'MO'), 7)",
        'month': "trunc(to_date(%s), 'MM')",
    }[period] % value) }}
{% endmacro %}

{% macro spark__array(items) -%}
    array({{ warehouse_fs.listed(items) }})
{%- endmacro %}

{# Brackets would raise an error past the end. #}
{% macro spark__element(items, position) -%}
    get({{ items }}, {{ position - 1 if position is number else position ~ ' - 1' }})
{%- endmacro %}

{% macro spark__sorted_array(value, over) -%}
    sort_array(collect_list({{ value }}){{ over }})
{%- endmacro %}

{% macro spark__joined(items, separator) -%}
    concat_ws({{ warehouse_fs.text(separator) }}, {{ items }})
{%- endmacro %}

{# Java does not compile a generated method of over 8,000 bytes, and Spark then crawls. So a long array is
   built in a stage of its own. The hint parts the stages, and merges no partitions. #}
{% macro spark__unpivoted(relation, values, keep, place) -%}
    {%- set most_in_one_method = 40 -%}
    {%- if values | length <= most_in_one_method -%}
    {{ warehouse_fs.lateral_view(relation, warehouse_fs.array(values), keep, place) }}
    {%- else -%}
    {%- set listed -%}
    (
        SELECT /*+ COALESCE({{ 2 ** 31 - 1 }}) */
            {{ warehouse_fs.array(values) }} AS cells{{ warehouse_fs.trailing(keep) }}
        FROM {{ relation }}
    ) AS listed
    {%- endset -%}
    {{ warehouse_fs.lateral_view(listed, 'cells', keep, place) }}
    {%- endif -%}
{%- endmacro %}

{% macro lateral_view(relation, cells, keep, place) -%}
    SELECT from_zero + 1 AS {{ place }}, cell{{ warehouse_fs.trailing(keep) }}
    FROM {{ relation }}
    LATERAL VIEW posexplode({{ cells }}) unpivoted AS from_zero, cell
{%- endmacro %}

{% macro spark__filled_cells(relation, values, keep) -%}
    {{ warehouse_fs.duckdb__filled_cells(relation, values, keep) }}
{%- endmacro %}

{% macro spark__any_of(tests) -%}
    {{ warehouse_fs.duckdb__any_of(tests) }}
{%- endmacro %}

{% macro spark__unnested(relation, items, alias, keep) -%}
    SELECT {{ warehouse_fs.listed(keep + [alias]) }}
    FROM {{ relation }}
    LATERAL VIEW explode({{ items }}) unnested AS {{ alias }}
{%- endmacro %}

{% macro spark__require(condition, message) -%}
    (assert_true({{ condition }},
        {{ warehouse_fs.text(message) }}) IS NULL)
{%- endmacro %}

{# The analyser gives up after 100 rounds, and each step takes up to four. A lateral subquery has its own
   100. #}
{% macro spark__enclosed(name, steps) -%}
{{ name }}_enclosed AS (SELECT enclosed.* FROM (SELECT 1) AS one_row, LATERAL (WITH
{{ steps }}
SELECT * FROM {{ name }}) AS enclosed),
{{ name }} AS (SELECT * FROM {{ name }}_enclosed)
{%- endmacro %}

{# Left alone, Spark may shuffle the large side by its key, and so put a column on one worker. #}
{% macro spark__broadcast(aliases) %}/*+ BROADCAST({{ aliases }}) */ {% endmacro %}

{# Stored order depends on the files, so the key is a hash of the row and of its number among its twins.
   A hash skips NULLs, so rows that differ only in where those are have to be put in order. #}
{% macro spark__row_key(names) -%}
    xxhash64(keyed.*, row_number() OVER (PARTITION BY xxhash64(keyed.*) ORDER BY struct(keyed.*)))
{%- endmacro %}

{% macro spark__draw(key, seed) -%}
    (xxhash64({{ key }}, {{ seed }}L) / {{ warehouse_fs.number(2 ** 64) }} + 0.5D)
{%- endmacro %}

{% macro spark__default_catalog() %}spark_catalog{% endmacro %}

{# Every difference in spelling between DuckDB, Spark and Hive. docs/engines.md lists the traps behind them. #}

{% macro dialect() %}
    {{ return(adapter.type()) }}
{% endmacro %}

{# The spelling for this engine. Hive follows Spark unless it has its own. #}
{% macro spell(duckdb, spark, hive=none) %}
    {{ return({'duckdb': duckdb, 'spark': spark, 'hive': spark if hive is none else hive}[warehouse_fs.dialect()]) }}
{% endmacro %}

{% macro quote(name) %}
    {%- set engine = warehouse_fs.dialect() -%}
    {%- if engine == 'duckdb' -%}
        {{ return('"' ~ name.replace('"', '""') ~ '"') }}
    {%- endif -%}
    {%- for mark in ['${'] + (['.', ':', ',', ';', '\n'] if engine == 'hive' else []) if mark in name -%}
        {{ exceptions.raise_compiler_error(
            '%s cannot read the name %r, because it holds %r. Rename it in a view, or exclude it.'
            % (engine | capitalize, name, mark)) }}
    {%- endfor -%}
    {{ return('`' ~ name.replace('`', '``') ~ '`') }}
{% endmacro %}

{# Spark and Hive substitute ${...} inside strings, and Hive's clients split statements at any semicolon.
   Rendered SQL may become a dbt model, so it must not open a Jinja tag either. #}
{% macro text(value) %}
    {%- set value = value | string -%}
    {%- set opens_jinja = '[{](?=[{%#])' -%}
    {%- if warehouse_fs.dialect() == 'duckdb' -%}
        {%- set quoted = "'" ~ value.replace("'", "''") ~ "'" -%}
        {%- set pieces = modules.re.sub(opens_jinja, "{' || '", quoted).replace('\x00', "' || chr(0) || '") -%}
        {{ return(quoted if pieces == quoted else '(' ~ pieces ~ ')') }}
    {%- endif -%}
    {%- set escaped = value.replace('\\', '\\\\').replace("'", "\\'").replace('${', '\\u0024{').replace(';', '\\u003B')
        .replace('\n', '\\n').replace('\r', '\\r').replace('\x00', '\\u0000') -%}
    {{ return("'" ~ modules.re.sub(opens_jinja, '\\\\u007B', escaped) ~ "'") }}
{% endmacro %}

{# A double, exactly. Without an exponent, a literal is a decimal. #}
{% macro number(value) %}
    {%- set digits = value | float | string -%}
    {%- set special = {'inf': 'Infinity', '-inf': '-Infinity', 'nan': 'NaN'} -%}
    {%- if digits in special -%}
        {{ return("CAST('" ~ special[digits] ~ "' AS double)") }}
    {%- endif -%}
    {%- set literal = digits ~ warehouse_fs.spell('' if 'e' in digits else 'e0', 'D') -%}
    {{ return('(' ~ literal ~ ')' if digits.startswith('-') else literal) }}
{% endmacro %}

{% macro array(items) %}
    {{ return(warehouse_fs.spell('[%s]', 'array(%s)') % (items | join(', '))) }}
{% endmacro %}

{% macro text_array(values) %}
    {%- set items = [] -%}
    {%- for value in values %}{% do items.append(warehouse_fs.text(value)) %}{% endfor -%}
    {{ return(warehouse_fs.array(items or ['CAST(NULL AS string)'])) }}
{% endmacro %}

{% macro number_array(values) %}
    {%- set items = [] -%}
    {%- for value in values %}{% do items.append(warehouse_fs.number(value)) %}{% endfor -%}
    {{ return(warehouse_fs.array(items)) }}
{% endmacro %}

{# Positions count from 1. #}
{% macro element(items, position) %}
    {%- if warehouse_fs.dialect() == 'duckdb' -%}
        {{ return(items ~ '[' ~ position ~ ']') }}
    {%- endif -%}
    {{ return(items ~ '[' ~ (position - 1 if position is number else position ~ ' - 1') ~ ']') }}
{% endmacro %}

{# The same at a fixed position, which may be past the end. Spark's brackets would then raise an error. #}
{% macro element_or_null(items, position) %}
    {%- set element = warehouse_fs.element(items, position) -%}
    {{ return(warehouse_fs.spell(element, 'get(%s, %d)' % (items, position - 1), element)) }}
{% endmacro %}

{# An aggregate: the values that are not NULL, as a sorted array. #}
{% macro sorted_array(value) %}
    {{ return(warehouse_fs.spell("list_sort(list({0}) FILTER ({0} IS NOT NULL), 'ASC')", 'sort_array(collect_list({0}))').format(value)) }}
{% endmacro %}

{% macro joined(items, separator) %}
    {{ return(warehouse_fs.spell('array_to_string({0}, {1})', 'concat_ws({1}, {0})').format(items, warehouse_fs.text(separator))) }}
{% endmacro %}

{# A SELECT of constant rows, each a list of expressions. Hive has no VALUES. #}
{% macro literal_rows(names, rows) -%}
    {%- if warehouse_fs.dialect() == 'duckdb' -%}
    SELECT * FROM (VALUES
        {%- for row in rows %}
        ({{ row | join(', ') }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) AS given ({{ names | join(', ') }})
    {%- else -%}
    SELECT inline(array(
        {%- for row in rows %}
        struct({{ row | join(', ') }}){{ ',' if not loop.last }}
        {%- endfor %}
    )) AS ({{ names | join(', ') }})
    {%- endif -%}
{%- endmacro %}

{% macro matches(value, pattern) %}
    {{ return(warehouse_fs.spell('regexp_matches({0}, {1})', '({0} RLIKE {1})').format(value, warehouse_fs.text(pattern))) }}
{% endmacro %}

{% macro try_double(value) %}
    {{ return(warehouse_fs.spell('TRY_CAST(%s AS double)', 'try_cast(%s AS double)', 'CAST(%s AS double)') % value) }}
{% endmacro %}

{# Hive has no isnan. DuckDB would answer from a Parquet file's statistics, which leave NaN out, if TRY did not hide them:
   https://github.com/duckdb/duckdb/issues/25521 #}
{% macro is_nan(double, trusts_statistics=false) %}
    {{ return(warehouse_fs.spell('isnan({0})' if trusts_statistics else 'isnan(TRY({0}))', '({0} = {1})').format(double, warehouse_fs.number('nan'))) }}
{% endmacro %}

{# Spark's round goes through a decimal, which is much slower. #}
{% macro is_whole(double) %}
    {{ return(warehouse_fs.spell('{0} = round({0})', '{0} = rint({0})', '{0} = round({0})').format(double)) }}
{% endmacro %}

{# Casts to an integer round on DuckDB and truncate elsewhere. #}
{% macro nearest_integer(value) %}
    {{ return('CAST(round(' ~ value ~ ') AS bigint)') }}
{% endmacro %}

{# Seconds since 1970, in UTC where the type has a zone and on the wall clock where it has none. #}
{% macro epoch_seconds(value, type) %}
    {%- if warehouse_fs.dialect() == 'duckdb' -%}
        {{ return('epoch(' ~ value ~ ')') }}
    {%- elif type == 'date' -%}
        {{ return('(datediff(' ~ value ~ ", DATE '1970-01-01') * 86400D)") }}
    {%- elif warehouse_fs.dialect() == 'spark' -%}
        {#- A sample or a saved file cannot say which of Spark's two timestamps the table has. -#}
        {{ return(("CASE WHEN typeof({0}) = 'timestamp_ntz' THEN timestampdiff(MICROSECOND, TIMESTAMP_NTZ '1970-01-01 00:00:00', {0}) / 1000000D"
            ~ ' ELSE CAST(CAST({0} AS timestamp) AS double) END').format(value)) }}
    {%- endif -%}
    {{ return('CAST(' ~ value ~ ' AS double)') }}
{% endmacro %}

{# The first day of a date's day, week (from Monday) or month, as text. #}
{% macro period_start(value, period) %}
    {%- set on_clusters = {'day': 'to_date({0})', 'week': "date_sub(next_day(to_date({0}), 'MO'), 7)", 'month': "trunc(to_date({0}), 'MM')"} -%}
    {{ return(warehouse_fs.spell("CAST(date_trunc('" ~ period ~ "', {0}) AS date)", on_clusters[period]).format(value)) }}
{% endmacro %}

{# A sum of doubles. DuckDB adds them in a fixed order, so that threads cannot change the last digit. #}
{% macro total(value) %}
    {{ return(warehouse_fs.spell('sum({0} ORDER BY {0})', 'sum({0})').format(value)) }}
{% endmacro %}

{# A condition that is true, or else stops the query. Hive cannot print the message. #}
{% macro require(condition, message) %}
    {{ return(warehouse_fs.spell(
        'CASE WHEN {0} THEN true ELSE error({1}) END',
        '(assert_true({0}, {1}) IS NULL)',
        '(assert_true(coalesce({0}, false)) IS NULL)').format(condition, warehouse_fs.text(message))) }}
{% endmacro %}

{# Left alone, Spark may shuffle the large side of a join by its key, and so put a column on one worker. #}
{% macro broadcast(alias) %}
    {{ return(warehouse_fs.spell('', '/*+ BROADCAST(' ~ alias ~ ') */ ', '')) }}
{% endmacro %}

{# Hive's strict mode refuses ORDER BY without LIMIT. #}
{% macro order_by(keys) %}
    {{ return('ORDER BY ' ~ keys | join(', ') ~ warehouse_fs.spell('', '', '\nLIMIT 100000000')) }}
{% endmacro %}

{# About `share` (a number, or SQL) of a SELECT's rows, and the same ones while the stored table stays the same.
   DuckDB's own seeded sample changes with its threads. #}
{% macro sample_rows(select, share, seed=7) -%}
    SELECT * FROM ({{ select }}) AS population
    {%- if share is string or share < 1 %}
    {{ warehouse_fs.spell('QUALIFY hash(hash(row_number() OVER ()), %d) / 18446744073709551616e0', 'WHERE rand(%d)') % seed }} < {{ share if share is string else warehouse_fs.number(share) }}
    {%- endif %}
{%- endmacro %}

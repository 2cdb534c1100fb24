{# Visits that are the columns of a wide table. Unpivoting is slow, so only the sample is unpivoted.
   visits.sql explains the layout. #}

{# DuckDB's planning of aggregates, and of UNPIVOT, grows with the square of the columns. #}
{% macro wide_batches(columns, size) %}
    {{ return(columns | batch(warehouse_fs.columns_at_once(size, columns | length)) | list) }}
{% endmacro %}

{# The ways in which a user can be in a group, each as (condition, level or number).
   A raised flag with no frequency counts as one visit. #}
{% macro wide_cases(column) %}
    {%- set wfs, value, flag = warehouse_fs, column.value, column.flag -%}
    {%- if not value %}{{ return([('false', wfs.number(0))]) }}{% endif -%}
    {%- if value.has_levels -%}
        {%- set level = wfs.as_level(value.alias, value.type) -%}
        {{ return([(level ~ ' IS NOT NULL', level)]) }}
    {%- endif -%}
    {%- set number = wfs.as_double(value.alias, value.type) -%}
    {%- set and_not_nan = ' AND NOT ' ~ wfs.is_nan(number) if value.type == 'float' else '' -%}
    {%- set by_flag = [(wfs.as_double(flag.alias, flag.type) ~ ' = 1', wfs.number(1))] if flag else [] -%}
    {{ return([(number ~ ' <> 0' ~ and_not_nan, number)] + by_flag) }}
{% endmacro %}

{# Whether a user is in a group: true, or else false or NULL. #}
{% macro wide_test(column) %}
    {{ return(warehouse_fs.wide_cases(column) | map('first') | join(' OR ')) }}
{% endmacro %}

{% macro wide_reach_query(layout) -%}
{%- set wfs, counted_at_once = warehouse_fs, 400 -%}
{%- for columns in wfs.wide_batches(layout.columns, counted_at_once) %}
{%- set halves = columns | map(attribute='value') | list + columns | map(attribute='flag') | list %}
{%- set read = halves | select | unique(attribute='alias') | list %}
{{ 'UNION ALL' if not loop.first }}
{%- set users = {} %}
{%- for column in columns %}{% do users.update({column.feature: 'g%d' % column.feature}) %}{% endfor %}
{%- set counted %}(
    SELECT
        {%- for column in columns %}
        count(CASE WHEN {{ wfs.wide_test(column) }} THEN 1 END) AS g{{ column.feature }}
            {{- ',' if not loop.last }}
        {%- endfor %}
    FROM ({{ wfs.source_rows(wfs.revised(layout.job, columns=read)) }}) AS users
) AS counted{% endset %}
SELECT place AS feature, CAST(cell AS bigint) AS users, CAST(cell AS bigint) AS log_rows
FROM ({{ wfs.filled_cells(counted, users, []) }}) AS listed
{%- endfor %}
{%- endmacro %}

{% macro wide_cells_query(layout, sample) -%}
{%- set wfs, unpivoted_at_once = warehouse_fs, 100 -%}
{%- for has_levels, alike in layout.columns | groupby('value.has_levels', default=false) %}
{{ 'UNION ALL' if not loop.first }}
{%- for columns in wfs.wide_batches(alike, unpivoted_at_once) %}
{%- set cells = {} %}
{%- for column in columns %}
    {%- set cases = wfs.wide_cases(column) | map('join', ' THEN ') | join(' WHEN ') %}
    {%- do cells.update({column.feature: 'CASE WHEN %s END' % cases}) %}
{%- endfor %}
{{ 'UNION ALL ' if not loop.first }}SELECT visitor, place AS feature,
    {{ wfs.to_double('NULL') if has_levels else 'cell' }} AS number,
    {{ 'cell' if has_levels else wfs.to_text('NULL') }} AS level
FROM ({{ wfs.filled_cells(sample, cells, ['visitor']) }}) AS filled
{%- endfor %}
{%- endfor %}
{%- endmacro %}

{% macro wide_visitors_query(layout, kept) -%}
SELECT {{ warehouse_fs.count_in_any(layout.columns) }} AS of_any,
    {{ warehouse_fs.count_in_any(layout.columns | selectattr('feature', 'in', kept)) }} AS of_kept
FROM ({{ warehouse_fs.source_rows(layout.job) }}) AS users
{%- endmacro %}

{% macro count_in_any(columns) -%}
    count(CASE WHEN {{ warehouse_fs.any_of(warehouse_fs.each(warehouse_fs.wide_test, columns)) }} THEN 1 END)
{%- endmacro %}

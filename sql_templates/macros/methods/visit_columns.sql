{# Visits that are the columns of a wide table. Unpivoting is slow, so only the sample is unpivoted. visits.sql explains the layout. #}

{# DuckDB's planning of aggregates, and of UNPIVOT, grows with the square of the columns. #}
{% macro wide_batches(columns, size) %}
    {{ return(columns | batch(warehouse_fs.columns_at_once(size, columns | length)) | list) }}
{% endmacro %}

{# The ways in which a user can be in a group, each as (condition, level or number).
   A raised flag with no frequency counts as one visit. #}
{% macro wide_cases(column) %}
    {%- set value, flag = column.value, column.flag -%}
    {%- if not value %}{{ return([('false', warehouse_fs.number(0))]) }}{% endif -%}
    {%- if value.has_levels -%}
        {%- set level = warehouse_fs.as_level(value.alias, value.type) -%}
        {{ return([(level ~ ' IS NOT NULL', level)]) }}
    {%- endif -%}
    {%- set number = warehouse_fs.as_double(value.alias, value.type) -%}
    {%- set by_value = [(number ~ ' <> 0' ~ (' AND NOT ' ~ warehouse_fs.is_nan(number) if value.type == 'float' else ''), number)] -%}
    {{ return(by_value + [(warehouse_fs.as_double(flag.alias, flag.type) ~ ' = 1', warehouse_fs.number(1))] if flag else by_value) }}
{% endmacro %}

{# For each of the groups, whether a user is in it: true, or else false or NULL. #}
{% macro wide_tests(columns) %}
    {%- set tests = [] -%}
    {%- for column in columns %}{% do tests.append(warehouse_fs.wide_cases(column) | map('first') | join(' OR ')) %}{% endfor -%}
    {{ return(tests) }}
{% endmacro %}

{% macro wide_reach_query(layout) -%}
{%- for columns in warehouse_fs.wide_batches(layout.columns, 400) %}
{%- set read = (columns | map(attribute='value') | list + columns | map(attribute='flag') | list) | select | unique(attribute='alias') %}
{{ 'UNION ALL ' if not loop.first }}SELECT CAST(substr(name, 2) AS int) AS feature, users, users AS log_rows
FROM (
    SELECT {% for test in warehouse_fs.wide_tests(columns) %}count(CASE WHEN {{ test }} THEN 1 END) AS g{{ columns[loop.index0].feature }}{{ ', ' if not loop.last }}{% endfor %}
    FROM ({{ warehouse_fs.source_rows(warehouse_fs.revised(layout.job, columns=read | list)) }}) AS users
) UNPIVOT (users FOR name IN (g{{ columns | join(', g', attribute='feature') }}))
{%- endfor %}
{%- endmacro %}

{% macro wide_cells_query(layout, sample) -%}
{%- for has_levels, alike in layout.columns | groupby('value.has_levels', default=false) %}
{{ 'UNION ALL' if not loop.first }}
{%- for columns in warehouse_fs.wide_batches(alike, 100) %}
{{ 'UNION ALL ' if not loop.first }}SELECT visitor, CAST(substr(name, 2) AS int) AS feature,
    {{ warehouse_fs.to_double('NULL') if has_levels else 'cell' }} AS number,
    {{ 'cell' if has_levels else warehouse_fs.to_text('NULL') }} AS level
FROM (
    SELECT visitor
        {%- for column in columns %},
        CASE WHEN {{ warehouse_fs.wide_cases(column) | map('join', ' THEN ') | join(' WHEN ') }} END AS g{{ column.feature }}
        {%- endfor %}
    FROM {{ sample }}
) UNPIVOT (cell FOR name IN (g{{ columns | join(', g', attribute='feature') }}))
{%- endfor %}
{%- endfor %}
{%- endmacro %}

{% macro wide_visitors_query(layout, kept) -%}
SELECT {% for name, columns in [('of_any', layout.columns), ('of_kept', layout.columns | selectattr('feature', 'in', kept))] %}
    count(CASE WHEN greatest({{ (['false', 'false'] + warehouse_fs.wide_tests(columns)) | join(', ') }}) THEN 1 END) AS {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
FROM ({{ warehouse_fs.source_rows(layout.job) }}) AS users
{%- endmacro %}

{# What `shortlist` needs beside scores, drift and a sample. #}

{# The number of the era that each of a column's `levels` is in. #}
{% macro era_of_level(column, levels, eras) -%}
    {%- set wfs = warehouse_fs -%}
    {{ wfs.lookup(wfs.as_level(wfs.quote(column.name), column.type), levels, eras, 'NULL') }}
{%- endmacro %}

{% macro kept_columns_query(names, relation, where) -%}
SELECT
    {%- for name in names %}
    {{ warehouse_fs.quote(name) }}{{ '' if loop.last else ',' }}
    {%- endfor %}
FROM {{ relation }}
{%- if where %}
WHERE {{ where }}
{%- endif %}
{%- endmacro %}

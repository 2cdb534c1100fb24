{# Saved bins, applied to each row of a table.
   A column is {name, type, sql_type, bins, woe, missing_woe}. #}

{# A SELECT of `keep` as they are, then each of `columns` as its bin, or as that bin's WoE. #}
{% macro applied_bins_query(relation, columns, keep=[], woe=false) -%}
{%- set wfs = warehouse_fs -%}
SELECT
    {%- for name in keep %}
    {{ wfs.quote(name) }},
    {%- endfor %}
    {%- for column in columns %}
    {{ wfs.applied_value(column, woe) }} AS {{ wfs.quote(column.name) }}{{ '' if loop.last else ',' }}
    {%- endfor %}
FROM {{ relation }}
{%- endmacro %}

{# A number beyond the saved range joins the first or last bin. An unseen level is (other).
   A bin that had no rows has WoE 0. #}
{% macro applied_value(column, woe) %}
    {%- set wfs = warehouse_fs -%}
    {%- set name, cuts, levels = wfs.quote(column.name), column.bins.cuts, column.bins.levels -%}
    {%- set bins = levels | list + [wfs.other_level()] if cuts is none
        else range(1, cuts | length + 2) | map('string') -%}
    {%- set labels = [] -%}
    {%- for bin in bins -%}
        {%- do labels.append(wfs.number(column.woe.get(bin, 0)) if woe else wfs.text(bin)) -%}
    {%- endfor -%}
    {%- if cuts is none -%}
        {%- set level = wfs.saved_level(wfs.as_written(name, column.sql_type), column.type, levels) -%}
        {%- set placed = 'CASE WHEN %s IS NOT NULL THEN %s END'
            % (level, wfs.lookup(level, levels, labels[:-1], labels[-1])) -%}
    {%- else -%}
        {%- set placed = wfs.bin_of(name, column.type, cuts, labels) -%}
    {%- endif -%}
    {{ return('coalesce(%s, %s)' % (placed, wfs.number(column.missing_woe or 0)) if woe else placed) }}
{% endmacro %}

{# A column's level, with flags spelt as they are among `levels`. #}
{% macro saved_level(value, type, levels) -%}
    {%- set level = warehouse_fs.as_level(value, type) -%}
    {%- set flags = warehouse_fs.flags_among(levels) -%}
    {%- if flags -%}
    CASE lower({{ level }}){% for flag in flags %} WHEN '{{ flag | lower }}' THEN '{{ flag }}'{% endfor %}
            ELSE {{ level }} END
    {%- else -%}
    {{ level }}
    {%- endif -%}
{%- endmacro %}

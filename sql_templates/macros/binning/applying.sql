{# Saved bins, applied to each row of a table. A column is {name, type, bins, woe, missing_woe}. #}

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
        {%- set level = wfs.saved_level(name, column.type, levels) -%}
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

{# For each of `columns` ({name, type, levels}), a level that was not saved, if most values in the first
   rows are such. #}
{% macro unseen_levels_query(relation, columns, rows) -%}
{%- set wfs = warehouse_fs -%}
WITH wfs_first_rows AS (
    SELECT
        {%- for column in columns %}
        {{ wfs.saved_level(wfs.quote(column.name), column.type, column.levels) }} AS x{{ loop.index }}
        {{- '' if loop.last else ',' }}
        {%- endfor %}
    FROM {{ relation }}
    LIMIT {{ rows }}
),
wfs_judged AS (
    SELECT *
        {%- for column in columns %},
        {%- set value = 'x' ~ loop.index %}
        CASE WHEN {{ wfs.lookup(value, column.levels, ['1'] * column.levels | length, '0') }} = 0
            THEN {{ value }} END AS unseen{{ loop.index }}
        {%- endfor %}
    FROM wfs_first_rows
)
SELECT
    {%- for column in columns %}
    CASE WHEN count(unseen{{ loop.index }}) * 2 > count(x{{ loop.index }})
        THEN min(unseen{{ loop.index }}) END AS example{{ loop.index }}{{ '' if loop.last else ',' }}
    {%- endfor %}
FROM wfs_judged
{%- endmacro %}

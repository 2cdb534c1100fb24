{# Saved bins, applied to each row of a table.
   A column is {name, type, sql_type, bins, special, woe, missing_woe}. #}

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

{# A number beyond the saved range joins the first or last bin. An unseen level is (other), and so is
   an unseen word among numbers that had words. A bin that had no rows has WoE 0. #}
{% macro applied_value(column, woe) %}
    {%- set wfs = warehouse_fs -%}
    {%- set name, cuts, levels = wfs.quote(column.name), column.bins.cuts, column.bins.levels -%}
    {%- set branches = [] -%}
    {%- if column.special %}{% do branches.append(wfs.applied_special(column, woe)) %}{% endif -%}
    {%- if cuts is not none -%}
        {%- set labels = wfs.bin_results(column, range(1, cuts | length + 2) | map('string'), woe) -%}
        {%- do branches.append(wfs.bin_of(name, column.type, cuts, labels)) -%}
    {%- endif -%}
    {%- if cuts is none or (levels is not none and column.type == 'text') -%}
        {%- set labels = wfs.bin_results(column, wfs.level_bins(column.bins), woe) -%}
        {%- set level = wfs.saved_level(wfs.as_written(name, column.sql_type), column.type, levels) -%}
        {%- set is_level = level ~ ' IS NOT NULL' if cuts is none else 'NOT ' ~ wfs.is_blank_text(level) -%}
        {%- do branches.append('CASE WHEN %s THEN %s END'
            % (is_level, wfs.lookup(level, levels, labels[:-1], labels[-1]))) -%}
    {%- endif -%}
    {%- set placed = 'coalesce(%s)' % branches | join(', ') if branches[1:] else branches[0] -%}
    {{ return('coalesce(%s, %s)' % (placed, wfs.number(column.missing_woe or 0)) if woe else placed) }}
{% endmacro %}

{% macro applied_special(column, woe) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set double = wfs.as_double(wfs.quote(column.name), column.type) -%}
    {%- set results = wfs.bin_results(column, wfs.each(wfs.special_label, column.special), woe) -%}
    CASE
            {%- for value in column.special %}
            WHEN {{ wfs.equals_special(double, value, column.sql_type) }} THEN {{ results[loop.index0] }}
            {%- endfor %} END
{%- endmacro %}

{# The bin of each of a column's levels, and last that of (other). #}
{% macro level_bins(bins) %}
    {%- set labels, found = {}, [] -%}
    {%- for label, levels in (bins.groups or {}).items() %}{% for level in levels -%}
        {%- do labels.update({level: label}) -%}
    {%- endfor %}{% endfor -%}
    {%- for level in bins.levels | list + [warehouse_fs.other_level()] -%}
        {%- do found.append(labels.get(level, level)) -%}
    {%- endfor -%}
    {{ return(found) }}
{% endmacro %}

{# What each of `bins` gives, as SQL: its label, or its WoE. #}
{% macro bin_results(column, bins, woe) %}
    {%- set wfs, results = warehouse_fs, [] -%}
    {%- for bin in bins -%}
        {%- do results.append(wfs.number(column.woe.get(bin, 0)) if woe else wfs.text(bin)) -%}
    {%- endfor -%}
    {{ return(results) }}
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

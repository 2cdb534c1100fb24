{# Saved bins, applied to each row of a table. #}

{# A SELECT of `keep` as they are, then each of `columns` as its bin, or as that bin's WoE.
   A column is {name, type, cuts or levels, woe: {bin: WoE}, missing_woe}. #}
{% macro frozen_select(relation, columns, keep=[], woe=false) -%}
SELECT
    {%- for name in keep %}
    {{ warehouse_fs.quote(name) }},
    {%- endfor %}
    {%- for column in columns %}
    {{ warehouse_fs.frozen_value(column, woe) }} AS {{ warehouse_fs.quote(column.name) }}{{ ',' if not loop.last }}
    {%- endfor %}
FROM {{ relation }}
{%- endmacro %}

{# A number beyond the saved range joins the first or last bin. An unseen level is (other). A bin that had no rows has WoE 0. #}
{% macro frozen_value(column, woe) %}
    {%- set is_cut = column.cuts is not none -%}
    {%- set name = warehouse_fs.quote(column.name) -%}
    {%- set labels = [] -%}
    {%- for bin in (range(1, column.cuts | length + 2) | map('string') if is_cut else column.levels + ['(other)']) -%}
        {%- do labels.append(warehouse_fs.number(column.woe.get(bin, 0)) if woe else warehouse_fs.text(bin)) -%}
    {%- endfor -%}
    {%- if is_cut -%}
        {%- set placed = warehouse_fs.frozen_bin(name, column.type, column.cuts, labels) -%}
    {%- else -%}
        {%- set level = warehouse_fs.as_level(name, column.type) -%}
        {%- set placed = 'CASE WHEN ' ~ level ~ ' IS NOT NULL THEN ' ~ warehouse_fs.lookup(level, column.levels, labels[:-1], labels[-1]) ~ ' END' -%}
    {%- endif -%}
    {{ return('coalesce(' ~ placed ~ ', ' ~ warehouse_fs.number(column.missing_woe or 0) ~ ')' if woe else placed) }}
{% endmacro %}

{# The result (SQL) that belongs to the level that `value` equals, or else `default`.
   So that no row tries many levels, DuckDB hashes them as an ENUM, which takes only plain literals. Otherwise they are searched by halves. #}
{% macro lookup(value, levels, results, default) %}
    {%- set literals, branches = [], [] -%}
    {%- for level in levels -%}
        {%- do literals.append(warehouse_fs.text(level)) -%}
        {%- do branches.append((level, ' WHEN ' ~ literals[-1] ~ ' THEN ' ~ results[loop.index0])) -%}
    {%- endfor -%}
    {%- if warehouse_fs.dialect() == 'duckdb' and levels | length > 4 and '(' not in literals | map('first') | list -%}
        {{ return('coalesce(%s[enum_code(TRY_CAST(%s AS ENUM(%s)))::int + 1], %s)' % (warehouse_fs.array(results), value, literals | join(', '), default)) }}
    {%- endif -%}
    {{ return(warehouse_fs.lookup_tree(value, branches | sort(case_sensitive=true), default)) }}
{% endmacro %}

{% macro lookup_tree(value, branches, default) %}
    {%- set middle = (branches | length) // 2 -%}
    {%- if not branches %}{{ return(default) }}{% endif -%}
    {%- if middle <= 8 %}{{ return('CASE ' ~ value ~ branches | map('last') | join ~ ' ELSE ' ~ default ~ ' END') }}{% endif -%}
    {{ return('CASE WHEN ' ~ value ~ ' < ' ~ warehouse_fs.text(branches[middle][0]) ~ ' THEN ' ~ warehouse_fs.lookup_tree(value, branches[:middle], default)
        ~ ' ELSE ' ~ warehouse_fs.lookup_tree(value, branches[middle:], default) ~ ' END') }}
{% endmacro %}
